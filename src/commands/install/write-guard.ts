import { join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { readText } from "../../chart/files.ts";
import type { Scope } from "../../model/plan.ts";
import { applyEdits } from "../inject/edits/apply-edits.ts";
import { type GuardOptions, guardEdits } from "../inject/guard-edits.ts";
import { provideLibraryChart } from "../inject/library/library-edits.ts";
import { needsTrialRender } from "../inject/plain-chart.ts";
import type { Survey } from "../inject/survey.ts";
import { requireGuardRenders } from "../inject/trial-render.ts";
import { withGuardValues } from "../inject/values/set-values.ts";
import { valuesFile } from "../inject/values/values-block.ts";
import type { KeptChoices } from "./kept-choices.ts";

/** Writes the guard into a temporary copy, unless it is there already. Nothing if that would undo someone's edits. */
export async function writeGuard(
  chart: Chart,
  survey: Survey,
  choices: KeptChoices,
  scopes: Pick<GuardOptions, "scope" | "assumedScope">,
): Promise<{ type: "guarded" | "current"; scope: Scope } | undefined> {
  const { image, namespaceGuard } = choices.config ?? {};
  const { proposals, values, facts } = guardEdits(chart, survey, {
    ...scopes,
    image,
    namespaceGuard,
    defaultOff: false,
  });
  if (proposals.some(({ conflict }) => conflict && conflict.type !== "contradicted")) return undefined;
  const scope = values.scope ?? "release";
  if (proposals.length === 0 && Object.keys(choices).length === 0) return { type: "current", scope };

  applyEdits(chart.folder, proposals);
  if (choices.values) {
    const before = readText(join(chart.folder, valuesFile)) ?? "";
    applyEdits(chart.folder, [{ file: valuesFile, before, after: withGuardValues(before, choices.values) }]);
  }
  provideLibraryChart(chart.folder);
  // Any other fault shows when Helm renders the copy.
  if (needsTrialRender(chart, survey.sources, facts))
    await requireGuardRenders(chart, chart.folder, survey.rendering, survey.inventory);
  return { type: "guarded", scope };
}
