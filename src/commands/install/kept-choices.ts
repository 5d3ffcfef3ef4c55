import * as z from "zod";
import { type Config, parseConfig } from "../../chart/config.ts";
import { Failure } from "../../failure.ts";
import { choicesIn } from "../../guard/facts.ts";
import { hookFolder } from "../../guard/names.ts";
import { choiceFiles } from "../../guard/stored-choices.ts";
import { type GuardValues, valuesSchema } from "../../guard/values.ts";
import type { StoredRelease } from "../../helm/releases.ts";
import { type Scope, scopes } from "../../model/plan.ts";

/** What a release's user has chosen for its guard. */
export interface KeptChoices {
  /** From --scope. */
  scope?: Scope;
  /** From --config. */
  config?: Config;
  /** From the guarded copy that the release was installed from before. */
  values?: GuardValues;
}

/** A template, since Helm stores every one with the release, and `.helmignore` often drops dot-files. */
export const keptFile = `${hookFolder}/_choices.tpl`;

/** The files of a stored chart that `install` and `upgrade` read. */
export const storedFiles = [...choiceFiles, keptFile];

const keptSchema = z.strictObject({
  version: z.literal(1),
  scope: z.enum(scopes).optional(),
  config: z.unknown().optional(),
  values: z.looseObject({}).optional(),
  /** The chart came with a guard, whose choices are not repeated here. */
  ownGuard: z.boolean().optional(),
});

/** It also tells the chart's own check of upgrades that the plugin has looked. */
export function keptText(choices: KeptChoices, ownGuard: boolean): string {
  // No text of the user's may end the comment.
  const json = JSON.stringify({ version: 1, ...choices, ownGuard }).replaceAll("/", "\\/");
  return `{{- /* The choices of helm finalizer-guard install and upgrade:\n${json}\n*/ -}}\n{{- define "finalizer-guard.checked" }}true{{ end -}}\n`;
}

/**
 * What a release hands on to the next chart, and the scope that its own had by default. If the next chart comes with a
 * guard, that speaks for itself. Otherwise what the old chart's guard said holds on: the user may have injected it.
 */
export function earlierGuardOf(
  { name, files }: StoredRelease,
  nextHasGuard: boolean,
): { choices: KeptChoices; scope?: Scope } {
  const [releasedFacts = "", configText = "", template = "", keptTemplate = ""] = files;
  const defaults = Object(choicesIn(template || releasedFacts)?.defaults);
  const scope = scopes.find((known) => known === defaults.scope);
  const { ownGuard, ...kept } = keptTemplate ? readKept(keptTemplate, name) : { ownGuard: true };
  if (nextHasGuard || !ownGuard) return { choices: kept, scope };

  const { render: _render, lint: _lint, version: _version, ...config } = parseConfig(configText);
  // Format 1 repeated every default, an image that is to be renewed too.
  const decidedAnew = ["scope", "enabled", ...(template ? [] : ["image"])];
  const values = Object.entries(defaults).filter(([key]) => key in valuesSchema.shape && !decidedAnew.includes(key));
  const ofChart = {
    ...(Object.keys(config).length > 0 && { config }),
    ...(values.length > 0 && { values: Object.fromEntries(values) }),
  };
  return { choices: { ...kept, ...ofChart }, scope };
}

function readKept(template: string, release: string): KeptChoices & { ownGuard?: boolean } {
  try {
    const { version: _, config, ...rest } = keptSchema.parse(JSON.parse(template.split("\n")[1] ?? ""));
    return { ...rest, ...(config ? { config: parseConfig(JSON.stringify(config)) } : {}) };
  } catch {
    throw new Failure(
      `the guard's settings in release ${release} are damaged, or from a later version of this plugin`,
      "Update the plugin: helm plugin update finalizer-guard",
    );
  }
}

/** A flag replaces what it said before. A scope in a new configuration replaces an earlier --scope too. */
export function chosen(earlier: KeptChoices, given: Pick<KeptChoices, "scope" | "config">): KeptChoices {
  const scope = given.scope ?? (given.config?.scope ? undefined : earlier.scope);
  const config = given.config ?? earlier.config;
  return { ...(scope && { scope }), ...(config && { config }), ...(earlier.values && { values: earlier.values }) };
}
