import { join } from "node:path";
import { type Chart, openFolder } from "../../chart/chart.ts";
import { readText } from "../../chart/files.ts";
import { render } from "../../chart/render.ts";
import { rivalHookIn } from "../../detect/delete-hooks.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { defaultScope, narrowest } from "../../detect/planning.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { comparedToPlugin } from "../../guard/library/library.ts";
import { guardsIn } from "../../guard/rendered-guard.ts";
import { LaterVersion } from "../../guard/seal.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { Manifest } from "../../model/manifest.ts";
import { subchartOf } from "../../model/manifest-source.ts";
import type { Scope } from "../../model/plan.ts";
import { withConfig } from "../inject/earlier-copy/given-config.ts";
import { applyEdits } from "../inject/edits/apply-edits.ts";
import { guardEdits } from "../inject/guard-edits.ts";
import { hasKindsToName, needsGuard } from "../inject/guardable.ts";
import { libraryVersionIn, provideLibraryChart } from "../inject/library/library-edits.ts";
import { needsTrialRender } from "../inject/plain-chart.ts";
import { withSurvey } from "../inject/plan.ts";
import { injectedFiles } from "../inject/templates/injected-files.ts";
import { requireGuardRenders } from "../inject/trial-render.ts";
import { withGuardValues } from "../inject/values/set-values.ts";
import { valuesFile } from "../inject/values/values-block.ts";
import type { KeptChoices } from "./kept-choices.ts";

/** What became of a chart. Only `guarded` has changed it. */
export type Guarding =
  | { type: "guarded" | "current"; inventory: Inventory; scope: Scope }
  | { type: "needless" | "edited" | "newer" }
  | { type: "own-hook"; hook: Manifest };

export interface GuardRequest {
  choices: KeptChoices;
  render: RenderOptions;
  /** The release's scope so far. Only a choice widens it. */
  widest?: Scope;
}

/** Guards a temporary copy for the given values, unless it is fine as it is. */
export async function guardCopy(draft: Chart, { choices, render: flags, widest }: GuardRequest): Promise<Guarding> {
  const steered = Object.keys(choices).length > 0;
  const untouchable = (type: "edited" | "newer"): Guarding => {
    if (!choices.config) return { type };
    throw new Failure(
      `the guard in ${draft.shownAs} ${type === "edited" ? "was edited by hand" : "is of a later version"}, so a configuration cannot be applied to it`,
      type === "edited"
        ? "Renew it with `helm finalizer-guard inject --force`."
        : "Update the plugin: helm plugin update finalizer-guard",
      exitCodes.refused,
    );
  };
  try {
    if (comparedToPlugin(libraryVersionIn(draft.folder)) === "newer") return untouchable("newer");
    const hasGuard = injectedFiles(draft.folder).size > 0;
    const scope = choices.scope ?? choices.config?.scope;
    const chart = withConfig(draft, { ...choices.config, ...(scope && { scope }) });
    return await withSurvey(chart, flags, async (survey) => {
      const { inventory } = survey;
      if (!needsGuard(inventory)) return { type: "needless" };
      const rival = hasGuard ? undefined : rivalHookIn(inventory);
      if (rival) return { type: "own-hook", hook: rival.manifest };
      requireKinds(chart, inventory);
      const assumedScope = scope ?? narrowest([defaultScope(inventory), widest ?? "cluster"]);
      const { image, namespaceGuard } = choices.config ?? {};
      const edits = guardEdits(chart, survey, { scope, image, namespaceGuard, assumedScope, defaultOff: false });
      if (edits.proposals.some(({ conflict }) => conflict && conflict.type !== "contradicted"))
        return untouchable("edited");
      const found = { inventory, scope: edits.values.scope ?? "release" };
      if (edits.proposals.length === 0 && !steered) return { type: "current", ...found };

      applyEdits(chart.folder, edits.proposals);
      const before = readText(join(chart.folder, valuesFile)) ?? "";
      applyEdits(chart.folder, [{ file: valuesFile, before, after: withGuardValues(before, choices.values ?? {}) }]);
      provideLibraryChart(chart.folder);
      if (needsTrialRender(chart, survey.sources, edits.facts))
        await requireGuardRenders(chart, chart.folder, survey.rendering, inventory);
      return { type: "guarded", ...found };
    });
  } catch (error) {
    if (error instanceof LaterVersion) return untouchable("newer");
    throw error;
  }
}

function requireKinds({ shownAs }: Chart, inventory: Inventory): void {
  if (hasKindsToName(inventory)) return;
  throw new Failure(
    `only a cluster can tell the kinds of the operator in ${shownAs}, and the hook's role has to name them`,
    "List them under kinds.add in a file for --config. Or install it with Helm alone, and remove it with `helm finalizer-guard uninstall`.",
  );
}

/** The scope that the guard has with these values. Nothing if they switch it off. */
export async function renderedScope(draft: Chart, flags: RenderOptions): Promise<Scope | undefined> {
  const options = { ...flags, namespace: flags.oneOff?.namespace };
  const manifests = await render(openFolder(draft.folder, draft.shownAs), options, draft.folder, false);
  return guardsIn(manifests).find(({ manifest }) => subchartOf(manifest) === "")?.plan.policy.scope;
}
