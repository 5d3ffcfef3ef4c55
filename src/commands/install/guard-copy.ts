import { type Chart, openFolder } from "../../chart/chart.ts";
import { render } from "../../chart/render.ts";
import { sourcesOf } from "../../chart/sources.ts";
import { rivalHookIn } from "../../detect/delete-hooks.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { defaultScope, narrowest } from "../../detect/planning.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { comparedToPlugin } from "../../guard/library/library.ts";
import { ownPlanIn } from "../../guard/rendered-guard.ts";
import { LaterVersion } from "../../guard/seal.ts";
import type { RenderOptions } from "../../helm/template.ts";
import type { Manifest } from "../../model/manifest.ts";
import type { Scope } from "../../model/plan.ts";
import { withConfig } from "../inject/earlier-copy/given-config.ts";
import { hasKindsToName, needsGuard } from "../inject/guardable.ts";
import { libraryVersionIn } from "../inject/library/library-edits.ts";
import { type Survey, surveyOf, withSurvey } from "../inject/survey.ts";
import { injectedFiles } from "../inject/templates/injected-files.ts";
import type { KeptChoices } from "./kept-choices.ts";
import { surveyForValues } from "./survey-for-values.ts";

/** What became of a chart. Only `guarded` has changed it. */
export type Guarding =
  | { type: "guarded" | "current"; inventory: Inventory; scope: Scope }
  | { type: "needless"; inventory: Inventory }
  | { type: "own-hook"; inventory: Inventory; hook: Manifest }
  | { type: "edited" | "newer"; inventory?: undefined };

export interface GuardRequest {
  choices: KeptChoices;
  /** The folder that the copy was made from. */
  original: string;
  render: RenderOptions;
  /** The release's scope so far. Only a choice widens it. */
  widest?: Scope;
}

/** Guards a temporary copy for the given values, unless it is fine as it is. */
export async function guardCopy(
  draft: Chart,
  { choices, original, render: flags, widest }: GuardRequest,
): Promise<Guarding> {
  const untouchable = (type: "edited" | "newer"): Guarding => {
    if (!choices.config) return { type };
    throw new Failure(
      `the guard in ${draft.shownAs} ${type === "edited" ? "was edited by hand" : "is from a later version of this plugin"}, so a configuration cannot be applied to it`,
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
    const surveyWith = (values: RenderOptions): Promise<Survey> =>
      hasGuard
        ? // Sources are read when they are asked for, and the survey's own copy is gone by then.
          withSurvey(chart, values, async (found) => ({ ...found, sources: await sourcesOf(chart.folder) }))
        : surveyOf(chart, values, draft.archive ? draft.folder : original);
    const surveying = surveyForValues(surveyWith, flags);
    // What writes the guard is loaded while Helm renders.
    const [survey, { writeGuard }] = await Promise.all([surveying, import("./write-guard.ts")]);
    const { inventory } = survey;
    if (!needsGuard(inventory)) return { type: "needless", inventory };
    const rival = hasGuard ? undefined : rivalHookIn(inventory);
    if (rival) return { type: "own-hook", inventory, hook: rival.manifest };
    requireKinds(chart, inventory);
    const assumedScope = scope ?? narrowest([defaultScope(inventory), widest ?? "cluster"]);
    const written = await writeGuard(chart, survey, choices, { scope, assumedScope });
    return written ? { ...written, inventory } : untouchable("edited");
  } catch (error) {
    if (error instanceof LaterVersion) return untouchable("newer");
    throw error;
  }
}

function requireKinds({ shownAs }: Chart, inventory: Inventory): void {
  if (hasKindsToName(inventory)) return;
  throw new Failure(
    `${shownAs} does not show which kinds its operator manages, and the hook's role has to name them`,
    "List them under kinds.add in a file, and pass that with --config. Or install the chart with Helm alone, and remove it with `helm finalizer-guard uninstall`.",
  );
}

/** The scope that the guard has with these values. Nothing if they switch it off. */
export async function renderedScope(draft: Chart, flags: RenderOptions): Promise<Scope | undefined> {
  const options = { ...flags, namespace: flags.oneOff?.namespace };
  const manifests = await render(openFolder(draft.folder, draft.shownAs), options, draft.folder, false);
  return ownPlanIn(manifests)?.policy.scope;
}
