import type { Chart } from "../../chart/chart.ts";
import type { Config } from "../../chart/config.ts";
import type { Manifest } from "../../model/manifest.ts";
import type { Inspection } from "../inspect/inspect-chart.ts";

export type Severity = "error" | "warning" | "note";

/** What is linted. Rendered YAML has no chart. */
export interface LintInput extends Inspection {
  config: Config;
  chart?: Chart;
  /** As given with --kube-version, or saved. */
  kubeVersion?: string;
  /** The chart has the guard's templates, whether or not they rendered. */
  injected?: boolean;
}

export interface Fault {
  message: string;
  at: Manifest;
  /** Where this case is worse or milder than its rule. */
  severity?: Severity;
}

export interface LintRule {
  id: string;
  severity: Severity;
  /** What goes wrong, for the manual. */
  summary: string;
  remedy: string;
  /** `inject` clears it. */
  fixable?: boolean;
  /** `inject` clears it with a choice that `--fix` leaves to the author. */
  injectWith?: { namespaceGuard: boolean };
  check(input: LintInput): Fault[];
}
