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
});

/** It also tells the chart's own check of upgrades that the plugin has looked. */
export function keptText(choices: KeptChoices): string {
  // No text of the user's may end the comment.
  const json = JSON.stringify({ version: 1, ...choices }).replaceAll("/", "\\/");
  return `{{- /* The choices of helm finalizer-guard install and upgrade:\n${json}\n*/ -}}\n{{- define "finalizer-guard.checked" }}true{{ end -}}\n`;
}

/** What a release says of its guard. */
export interface EarlierGuard {
  /** Absent unless the plugin deployed it. */
  kept?: KeptChoices;
  /** Those of the guard that its chart had. */
  ofChart: KeptChoices;
  /** The scope that this chart had by default. */
  scope?: Scope;
}

export function earlierGuardOf({
  name,
  files: [releasedFacts, configText, template, kept],
}: StoredRelease): EarlierGuard {
  const unreadable = (): Failure =>
    new Failure(
      `the guard's choices in release ${name} are damaged, or of a later version`,
      "Update the plugin: helm plugin update finalizer-guard",
    );
  const defaults = Object(choicesIn(template || releasedFacts || "")?.defaults);
  const scope = scopes.find((known) => known === defaults.scope);
  if (kept) {
    try {
      const { version: _, config, ...rest } = keptSchema.parse(JSON.parse(kept.split("\n")[1] ?? ""));
      return {
        kept: { ...rest, ...(config ? { config: parseConfig(JSON.stringify(config)) } : {}) },
        ofChart: {},
        scope,
      };
    } catch {
      throw unreadable();
    }
  }
  const { render: _render, lint: _lint, version: _version, ...config } = parseConfig(configText ?? "");
  const values = Object.entries(defaults).filter(
    // Format 1 repeated every default, an image that is renewed too.
    ([key]) => key in valuesSchema.shape && !["scope", "enabled", ...(template ? [] : ["image"])].includes(key),
  );
  const ofChart = {
    ...(Object.keys(config).length > 0 && { config }),
    ...(values.length > 0 && { values: Object.fromEntries(values) }),
  };
  return { ofChart, scope };
}

/** A flag replaces what it said before. A scope in a new configuration replaces an earlier --scope too. */
export function chosen(earlier: KeptChoices, given: Pick<KeptChoices, "scope" | "config">): KeptChoices {
  const scope = given.scope ?? (given.config?.scope ? undefined : earlier.scope);
  const config = given.config ?? earlier.config;
  return { ...(scope && { scope }), ...(config && { config }), ...(earlier.values && { values: earlier.values }) };
}
