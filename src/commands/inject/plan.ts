import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { copyChart } from "../../chart/copy.ts";
import { renderOptions } from "../../chart/render.ts";
import { type ChartSource, sourcesOf } from "../../chart/sources.ts";
import { hookFile, releasedFactsFile } from "../../guard/names.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { Manifest } from "../../model/manifest.ts";
import { withScratch } from "../../scratch.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { applyEdits } from "./edits/apply-edits.ts";
import { changing } from "./edits/edits.ts";
import { type GuardEdits, type GuardOptions, guardEdits, type Survey } from "./guard-edits.ts";
import { requireOperator } from "./guardable.ts";
import { provideLibraryChart } from "./library/library-edits.ts";
import { shareOfRecordLimit } from "./record-size.ts";
import { requireNoRival } from "./rival-hook.ts";
import { withKinds } from "./saved-config.ts";
import { injectedFiles } from "./templates/injected-files.ts";
import { editNotes } from "./templates/notes-line.ts";
import { requireGuardRenders } from "./trial-render.ts";

export interface InjectOptions extends GuardOptions {
  render: RenderOptions;
  force?: boolean;
  /** Added to `kinds.add` of the configuration. */
  kind?: string[];
}

export interface Injection extends GuardEdits {
  /** About how much of the 1 MiB that a release record may take this chart needs. */
  recordShare: number;
  /** The guarded chart, with the guard switched on. */
  rendered: Manifest[];
}

/** Works out every edit, and tries them on a copy. The chart itself is not touched. */
export function planInjection(opened: Chart, options: InjectOptions): Promise<Injection> {
  const chart = withKinds(opened, options.kind ?? []);
  return withSurvey(chart, options.render, async (survey, copy) => {
    const { inventory } = survey;
    requireOperator(chart, inventory);
    if (!options.force && injectedFiles(chart.folder).size === 0) requireNoRival(inventory);
    const edits = guardEdits(chart, survey, options);
    applyEdits(
      copy,
      edits.files.filter(({ after }) => after !== undefined).map((edit) => ({ ...edit, before: undefined })),
    );
    provideLibraryChart(copy);
    const rendered = await requireGuardRenders(chart, copy, survey.rendering, inventory);
    return { ...edits, rendered, recordShare: shareOfRecordLimit(copy, rendered) };
  });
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
    const rendering = { ...renderOptions(chart, flags), namespace: flags.oneOff?.namespace ?? "default" };
    const sources = await sourcesOf(copy);
    // A subchart's guard has to be rendered to hand its choices over, also if the values switch it off.
    const switchesOn = sources.filter(isGuardedSubchart).map(({ prefix }) => `${prefix}finalizerGuard.enabled=true`);
    const { inventory, guards: inner } = await inspectChart(
      chart,
      { ...rendering, set: [...(rendering.set ?? []), ...switchesOn] },
      { folder: copy },
    );
    return use({ inventory, inner, sources, rendering }, copy);
  });
}
