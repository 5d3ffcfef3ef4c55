import { type Chart, isFolder } from "../../chart/chart.ts";
import type { ChartOptions } from "../../chart/locate.ts";
import type { Failure } from "../../failure.ts";
import { oneLine, shellWord } from "../../text.ts";
import type { InjectOptions } from "../inject/plan.ts";
import { withValues } from "./ci-values.ts";
import type { ChartResult, LintFinding } from "./lint.ts";
import type { LintedChart } from "./lint-chart.ts";
import { lintRules } from "./rules.ts";

/** What inject has to be run with to clear a finding. Nothing if it is no matter for inject. */
export function injectOptionsFor(finding: LintFinding, { render }: ChartOptions): InjectOptions | undefined {
  const rule = lintRules.find(({ id }) => id === finding.rule);
  if (finding.suppressed || !(rule?.fixable || rule?.injectWith)) return undefined;
  return { ...rule.injectWith, render: withValues(render, finding.values?.[0]) };
}

/**
 * Holds each remedy that names inject against inject's own plan, so that the two cannot disagree. It becomes the whole
 * command, or what has to be done first. `refusals` holds those that are known already, by `keyOf` their options.
 */
export async function withInjectAdvice(
  { findings, error, seen }: LintedChart,
  chart: Chart,
  options: ChartOptions,
  refusals = new Map<string, Failure | undefined>(),
): Promise<Omit<ChartResult, "chart">> {
  const advised: LintFinding[] = [];
  for (const finding of findings) {
    const wanted = injectOptionsFor(finding, options);
    if (!wanted) {
      advised.push(finding);
      continue;
    }
    // Loaded late, since a clean chart needs none of it.
    const { refusalOf } = await import("./inject-refusal.ts");
    if (!refusals.has(keyOf(wanted)))
      refusals.set(keyOf(wanted), await refusalOf(chart, wanted, seen.get(finding.values?.[0])));
    const refusal = refusals.get(keyOf(wanted));
    const command = `helm finalizer-guard inject ${shellWord(chart.shownAs)}`;
    const flags = await flagsFor(chart, { ...options, render: wanted.render });
    const remedy = refusal
      ? `inject would stop here: ${oneLine(refusal.message.replaceAll("\n", "; "), 1000)}. ${refusal.remedy}`
      : finding.remedy.replace(command, () => [command, ...flags].join(" "));
    advised.push({ ...finding, remedy });
  }
  return { findings: advised, ...(error && { error }) };
}

export function keyOf(options: InjectOptions): string {
  return JSON.stringify(options);
}

/** The flags with which inject sees the chart that lint saw. */
async function flagsFor({ shownAs, name }: Chart, { pull, render }: ChartOptions): Promise<string[]> {
  const { holdsCredential } = await import("../inject/saved-config.ts");
  // A remedy ends up in logs and in code scanning.
  const masked = (assignments: string[] = []): string[] =>
    assignments.map((text) => (holdsCredential(text) ? text.replace(/=(\\.|\{[^}]*\}|[^,])*/g, "=VALUE") : text));
  const elsewhere = !isFolder(shownAs);
  const flags = {
    "-f": render.valueFiles,
    "--set": masked(render.set),
    "--set-string": masked(render.setString),
    "--api-versions": render.apiVersions,
    "--release-name": render.releaseName,
    "--kube-version": render.kubeVersion,
    ...(elsewhere && {
      "--version": pull.version,
      "--repo": pull.repo?.replace(/\/\/[^/]*@/, "//USER:PASSWORD@"),
      "--destination": `${name}-guarded`,
    }),
  };
  return [
    ...Object.entries(flags).flatMap(([flag, values]) =>
      [values ?? []].flat().map((value) => `${flag} ${shellWord(value)}`),
    ),
    ...(elsewhere && pull.plainHttp ? ["--plain-http"] : []),
  ];
}
