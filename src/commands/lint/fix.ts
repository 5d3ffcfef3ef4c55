import { type Chart, openFolder } from "../../chart/chart.ts";
import type { ChartOptions } from "../../chart/locate.ts";
import { Failure } from "../../failure.ts";
import { injectOptionsFor, keyOf, withInjectAdvice } from "./inject-advice.ts";
import type { ChartResult } from "./lint.ts";
import { type ChartLintOptions, lintChart } from "./lint-chart.ts";
import { lintRules } from "./rules.ts";

/** Runs inject once for each set of values that has a finding which it clears. Gives what is left. */
export async function fixChart(
  opened: Chart,
  options: ChartOptions & ChartLintOptions,
): Promise<Omit<ChartResult, "chart">> {
  const { guardInPlace } = await import("../inject/inject.ts");
  const tried = new Map<string, Failure | undefined>();
  let chart = opened;
  let result = await lintChart(chart, options);
  let fixed: boolean | undefined;
  for (;;) {
    const next = result.findings
      .filter(({ rule }) => lintRules.some(({ id, fixable }) => id === rule && fixable))
      .map((finding) => injectOptionsFor(finding, options))
      .find((wanted) => wanted && !tried.has(keyOf(wanted)));
    if (!next) break;
    try {
      const { proposals } = await guardInPlace(chart, next);
      fixed ||= proposals.length > 0;
      tried.set(keyOf(next), undefined);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      tried.set(keyOf(next), error);
      continue;
    }
    chart = openFolder(chart.shownAs);
    result = await lintChart(chart, options);
  }
  return { ...(await withInjectAdvice(result, chart, options, tried)), ...(fixed !== undefined && { fixed }) };
}
