import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Chart, isFolder } from "../../chart/chart.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { ChartInspection } from "../inspect/inspect-chart.ts";
import type { ChartResult, LintFinding } from "./lint.ts";
import { rulesForDefaults } from "./rules.ts";

export type Seen = Pick<ChartInspection, "inventory" | "sources">;

/** What one render gave. Without `values` it is that of the defaults. */
export interface Run extends Pick<ChartResult, "findings" | "error">, Partial<Seen> {
  values?: string;
  hasGuard?: boolean;
}

/** The files that chart-testing lints and installs a chart with. Those of a pulled chart are its authors' concern. */
export function ciValuesOf({ shownAs }: Chart): string[] {
  const folder = join(shownAs, "ci");
  return (isFolder(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith("-values.yaml"))
    .sort()
    .map((name) => join(folder, name));
}

export function withValues(flags: RenderOptions, values: string | undefined): RenderOptions {
  return values ? { ...flags, valueFiles: [values, ...(flags.valueFiles ?? [])] } : flags;
}

/** One result from the run with the defaults, which is the first, and those with the files for CI. */
export function joinRuns(all: Run[]): Pick<ChartResult, "findings" | "error"> {
  // Many charts need a value to render at all, and chart-testing never tries the defaults beside these files.
  const runs = all[0]?.error && all.some(({ error }) => !error) ? all.slice(1) : all;
  const rendered = runs.filter(({ error }) => !error);
  const shipped = asShipped(rendered);
  const findings: LintFinding[] = [];
  for (const run of rendered) {
    const earlier = [...findings];
    for (const finding of run.findings) {
      if (run !== shipped && rulesForDefaults.some(({ id }) => id === finding.rule)) continue;
      const repeated = earlier.filter((other) => isRepeated(other, finding, run));
      const same = repeated.find(({ object }) => object === finding.object) ?? repeated[0];
      if (!same) findings.push({ ...finding, ...(run.values && { values: [run.values] }) });
      else if (run.values && !same.values?.includes(run.values)) same.values?.push(run.values);
    }
  }
  const { error, values } = runs.find((run) => run.error) ?? {};
  if (!error) return { findings };
  if (!values) return { findings, error };
  const remedy = `${error.remedy} To leave the files in ci/ out, pass --no-ci-values.`;
  return { findings, error: { message: `with ${values}, ${error.message}`, remedy } };
}

/** The run that the guard is judged by. Defaults that render no operator say nothing of its guard. */
function asShipped(runs: Run[]): Run | undefined {
  return (
    runs.find(({ values, inventory, hasGuard }) => inventory?.operators.length && (!values || hasGuard)) ?? runs[0]
  );
}

function isRepeated(earlier: LintFinding, finding: LintFinding, run: Run): boolean {
  if (earlier.rule !== finding.rule || earlier.file !== finding.file || earlier.severity !== finding.severity)
    return false;
  // An operator lacks its guard once, however many custom resources these values add.
  const sameFault = finding.rule === "unguarded-operator" || nameless(earlier) === nameless(finding);
  // Values such as fullnameOverride give the same object another name.
  const renamed = earlier.line === finding.line && !run.findings.some(({ object }) => object === earlier.object);
  return sameFault && (earlier.object === finding.object || renamed);
}

function nameless({ message, object }: LintFinding): string {
  return message.replaceAll(` ${object.slice(object.indexOf("/") + 1)}`, "");
}
