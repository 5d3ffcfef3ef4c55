import type { Chart } from "../../chart/chart.ts";
import type { Config } from "../../chart/config.ts";
import type { Manifest } from "../../model/manifest.ts";
import type { Inspection } from "../inspect/inspect-chart.ts";
import type { GuardAudit } from "./guard-audit.ts";
import type { Comparison } from "./previous.ts";

export type Severity = "error" | "warning" | "note";

/** What is linted. Rendered YAML has no chart. */
export interface LintInput extends Inspection {
  config: Config;
  chart?: Chart;
  /** As given with --kube-version, or saved. */
  kubeVersion?: string;
  /** The chart has the guard's templates, whether or not they rendered. */
  injected?: boolean;
  /** Of the chart's own guard, with the default values alone. */
  audit?: GuardAudit;
  /** The chart's users switch the guard on. It is rendered as they would get it. */
  defaultOff?: boolean;
  /** With the chart's previous version, if one was given. */
  comparisons?: Comparison[];
}

export interface Fault {
  message: string;
  at: Manifest;
  /** Where this case is worse or milder than its rule. */
  severity?: Severity;
}

/** The place of a fault that lies in one of the chart's files, and in no rendered object. */
export function inFile(chart: Chart | undefined, file: string): Manifest {
  return { apiVersion: "v2", kind: "Chart", metadata: { name: chart?.name ?? "" }, source: `${chart?.name}/${file}` };
}

export interface DescribedRule {
  id: string;
  severity: Severity;
  /** What goes wrong, for the manual. */
  summary: string;
  remedy: string;
}

export interface LintRule extends DescribedRule {
  /** `inject` clears it. */
  fixable?: boolean;
  /** `inject` clears it with a choice that `--fix` leaves to the author. */
  injectWith?: { namespaceGuard: boolean };
  check(input: LintInput): Fault[];
}
