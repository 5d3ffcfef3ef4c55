import type { Chart } from "../../chart/chart.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { Manifest } from "../../model/manifest.ts";
import { applyEdits } from "./edits/apply-edits.ts";
import { type GuardEdits, type GuardOptions, guardEdits } from "./guard-edits.ts";
import { requireOperator } from "./guardable.ts";
import { provideLibraryChart } from "./library/library-edits.ts";
import { shareOfRecordLimit } from "./record-size.ts";
import { requireNoRival } from "./rival-hook.ts";
import { withKinds } from "./saved-config.ts";
import { withSurvey } from "./survey.ts";
import { injectedFiles } from "./templates/injected-files.ts";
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
