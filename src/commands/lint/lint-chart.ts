import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { renderOptions } from "../../chart/render.ts";
import { hookFolder } from "../../guard/names.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { ciValuesOf, joinRuns, type Run, withValues } from "./ci-values.ts";
import { type ChartResult, errorOf, findingsIn } from "./lint.ts";

export interface ChartLintOptions {
  render: RenderOptions;
  /** False leaves the chart's `ci/*-values.yaml` out. */
  ciValues?: boolean;
}

/** Lints a chart with its defaults, and with each of its values files for CI. */
export async function lintChart(
  chart: Chart,
  { render, ciValues = true }: ChartLintOptions,
): Promise<Pick<ChartResult, "findings" | "error">> {
  if (chart.library) return { findings: [] };
  const runs: Run[] = [];
  // Whoever passes -f has said which values to lint.
  for (const values of [undefined, ...(ciValues && !render.valueFiles?.length ? ciValuesOf(chart) : [])]) {
    try {
      runs.push({ values, ...(await lintRender(chart, withValues(render, values))) });
    } catch (error) {
      runs.push({ values, findings: [], error: errorOf(error) });
    }
  }
  return joinRuns(runs);
}

/** The findings for one set of values. */
async function lintRender(chart: Chart, flags: RenderOptions): Promise<Run> {
  const rendering = renderOptions(chart, flags);
  const inspection = await inspectChart(chart, rendering, { schemas: false, quick: true });
  const findings = findingsIn({
    ...inspection,
    chart,
    config: chart.config,
    kubeVersion: rendering.kubeVersion,
    injected: existsSync(join(chart.folder, hookFolder, "job.yaml")),
  });
  return { findings, hasOperator: inspection.inventory.operators.length > 0, hasGuard: inspection.guards.length > 0 };
}
