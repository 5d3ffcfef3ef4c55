import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { readText } from "../../chart/files.ts";
import { renderOptions } from "../../chart/render.ts";
import { messageOf } from "../../failure.ts";
import { readFacts } from "../../guard/facts.ts";
import { takeInventory } from "../../guard/inventory.ts";
import { hookFile, libraryFile, releasedFactsFile } from "../../guard/names.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { type ChartInspection, inspectChart } from "../inspect/inspect-chart.ts";
import { ciValuesOf, joinRuns, type Run, type Seen, withValues } from "./ci-values.ts";
import type { GuardAudit } from "./guard-audit.ts";
import { type ChartResult, errorOf, findingsIn } from "./lint.ts";
import { type Compare, comparerOf, type Previous } from "./previous.ts";
import { guardBroken } from "./rules/guard/guard-broken.ts";

export interface ChartLintOptions {
  render: RenderOptions;
  /** False leaves the chart's `ci/*-values.yaml` out. */
  ciValues?: boolean;
  previous?: Previous;
}

export interface LintedChart extends Pick<ChartResult, "findings" | "error"> {
  /** What each render held, by its values file for CI. */
  seen: Map<string | undefined, Seen | undefined>;
}

/** Lints a chart with its defaults, and with each of its values files for CI. */
export async function lintChart(
  chart: Chart,
  { render, ciValues = true, previous }: ChartLintOptions,
): Promise<LintedChart> {
  if (chart.library) return { findings: [], seen: new Map() };
  const runs: Run[] = [];
  const comparer = previous && comparerOf(previous, chart);
  // Whoever passes -f has said which values to lint.
  for (const values of [undefined, ...(ciValues && !render.valueFiles?.length ? ciValuesOf(chart) : [])]) {
    try {
      runs.push({
        values,
        ...(await lintRender(chart, withValues(render, values), values === undefined, comparer?.compare)),
      });
    } catch (error) {
      runs.push({ values, findings: [], error: errorOf(error) });
    }
  }
  comparer?.requireCompared();
  const seen = new Map(
    runs.map(({ values, inventory, sources }) => [values, inventory && sources && { inventory, sources }]),
  );
  return { ...joinRuns(runs), seen };
}

/** The findings for one set of values. `audits` adds those in the guard's own files. */
async function lintRender(chart: Chart, flags: RenderOptions, audits: boolean, compareWith?: Compare): Promise<Run> {
  const injected = [hookFile, libraryFile, releasedFactsFile].some((file) => existsSync(join(chart.folder, file)));
  const defaultOff = injected && readFacts(readText(join(chart.folder, hookFile)))?.defaultOff === true;
  const rendering = renderOptions(chart, flags);
  const switchedOn = {
    ...rendering,
    set: [...(defaultOff ? ["finalizerGuard.enabled=true"] : []), ...(rendering.set ?? [])],
  };
  const input = { chart, config: chart.config, kubeVersion: rendering.kubeVersion, injected, defaultOff };
  const runOf = async (inspection: ChartInspection, audit?: GuardAudit): Promise<Run> => {
    const compared = await compareWith?.(flags, inspection.manifests);
    return {
      findings: findingsIn({ ...input, ...inspection, audit, comparisons: compared }),
      inventory: inspection.inventory,
      sources: inspection.sources,
      hasGuard: inspection.guards.length > 0,
    };
  };
  if (!injected || !audits) return runOf(await inspectChart(chart, switchedOn, { schemas: false, quick: true }));

  const inspecting = inspectChart(chart, switchedOn);
  // Loaded while Helm renders.
  const [{ auditGuard, surveyIn }] = await Promise.all([import("./guard-audit.ts"), inspecting.catch(() => {})]);
  let inspection: ChartInspection;
  try {
    inspection = await inspecting;
  } catch (error) {
    // If the chart renders without its guard, then the guard is at fault, and inject can mend it.
    const audit = await auditGuard(chart, flags);
    const [, lost] = /no template "[^/"]*\/([^"]*)"/.exec(messageOf(error)) ?? [];
    if (!audit.edits || (audit.damaged.length === 0 && !lost)) throw error;
    if (audit.damaged.length === 0) audit.damaged.push({ file: lost as string, how: "missing" });
    const nothing = { manifests: [], guards: [], inventory: takeInventory([], { releaseNamespace: "default" }) };
    return { findings: findingsIn({ ...input, ...nothing, audit }, [guardBroken]) };
  }
  return runOf(inspection, await auditGuard(chart, flags, surveyIn(inspection, chart, flags)));
}
