import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { copyChart } from "../../chart/copy.ts";
import { renderOptions } from "../../chart/render.ts";
import { type ChartSource, sourcesOf } from "../../chart/sources.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { hookFile, releasedFactsFile } from "../../guard/names.ts";
import type { RenderedGuard } from "../../guard/rendered-guard.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { withScratch } from "../../scratch.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { applyEdits } from "./edits/apply-edits.ts";
import { changing } from "./edits/edits.ts";
import { provideLibraryChart } from "./library/library-edits.ts";
import { injectedFiles } from "./templates/injected-files.ts";
import { editNotes } from "./templates/notes-line.ts";

/** What a chart holds apart from its own guard. */
export interface Survey {
  inventory: Inventory;
  /** The guards of its subcharts. */
  inner: RenderedGuard[];
  sources: ChartSource[];
  rendering: RenderOptions;
}

export function isGuardedSubchart({ prefix, files }: ChartSource): boolean {
  return prefix !== "" && (files.has(hookFile) || files.has(releasedFactsFile));
}

/** Inspects a copy of the chart without its guard, which may read templates that have moved since. */
export function withSurvey<T>(
  chart: Chart,
  flags: RenderOptions,
  use: (survey: Survey, copy: string) => Promise<T>,
): Promise<T> {
  return withScratch(async (scratch) => {
    const copy = join(scratch, "chart");
    copyChart(chart.folder, copy);
    for (const file of injectedFiles(chart.folder).keys()) rmSync(join(copy, file));
    applyEdits(copy, changing([editNotes(copy, false)]));
    provideLibraryChart(copy);
    return use(await surveyOf(chart, flags, copy), copy);
  });
}

/** `folder` holds the chart without a guard of its own. */
export async function surveyOf(chart: Chart, flags: RenderOptions, folder: string): Promise<Survey> {
  const rendering = { ...renderOptions(chart, flags), namespace: flags.oneOff?.namespace ?? "default" };
  const sources = await sourcesOf(folder);
  // A subchart's guard has to be rendered to hand its choices over, also if the values switch it off.
  const switchesOn = sources.filter(isGuardedSubchart).map(({ prefix }) => `${prefix}finalizerGuard.enabled=true`);
  const set = [...(rendering.set ?? []), ...switchesOn];
  const { inventory, guards: inner } = await inspectChart(chart, { ...rendering, set }, { folder });
  return { inventory, inner, sources, rendering };
}
