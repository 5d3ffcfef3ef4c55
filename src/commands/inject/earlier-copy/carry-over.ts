import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Chart } from "../../../chart/chart.ts";
import { configFile } from "../../../chart/config.ts";
import { readText } from "../../../chart/files.ts";
import { narrowest } from "../../../detect/planning.ts";
import { exitCodes, Failure } from "../../../failure.ts";
import { readFacts } from "../../../guard/facts.ts";
import { defaultImage } from "../../../guard/image.ts";
import { hookFile } from "../../../guard/names.ts";
import { authorshipOf } from "../../../guard/seal.ts";
import { defaultValues, type GuardValues } from "../../../guard/values.ts";
import { changing, type Edit } from "../edits/edits.ts";
import { chartFile, dependencyIn } from "../library/dependency.ts";
import type { InjectOptions } from "../plan.ts";
import { requireKinds } from "../saved-config.ts";
import { proposeSchema } from "../schema/schema-edits.ts";
import { withGuardValues } from "../values/set-values.ts";
import { parseValues, valuesFile, withBlock } from "../values/values-block.ts";
import {
  type BlockChoices,
  blockBody,
  guardValuesIn,
  imageValue,
  isByHand,
  readWrittenValues,
  type WrittenValues,
} from "../values/written-values.ts";
import { joinConfigs, textFor } from "./joined-config.ts";
import { changesTo, narrowerValues, type Overruled } from "./narrower-values.ts";

export interface Carried {
  edits: Edit[];
  overruled: Overruled[];
  /** What the copy's files say, as the flags that say it. */
  wishes: Pick<InjectOptions, "earnScopeAgain" | "defaultOff" | "library">;
}

/** One chart's word on the guard, from its values and its configuration. */
interface Settings {
  written: WrittenValues;
  values: GuardValues;
  image?: string;
}

/** The edits that give a fresh copy of a chart what was chosen in the copy that it replaces. Flags outweigh both. */
export function carryOver(earlier: Chart, fresh: Chart, flags: InjectOptions): Carried {
  const defaults = defaultValues as GuardValues;
  const [ours, theirs] = [settingsOf(earlier, defaults), settingsOf(fresh, defaults)];
  requireSubchartValues(earlier, ours.written, theirs.written);
  // A guard that the chart brings speaks with its defaults too. Those of the earlier copy are no one's choice.
  const { scope: _, image: _image, ...unscoped } = defaults;
  const upstream = { ...(theirs.written.form !== "absent" && unscoped), ...theirs.values };
  const { values, overruled } = narrowerValues(ours.values, upstream);
  const chosen = {
    enabled: flags.defaultOff === undefined ? values.enabled : !flags.defaultOff,
    scope: flags.scope ?? values.scope,
    image: flags.image ?? ours.image ?? theirs.image,
    namespaceGuard: flags.namespaceGuard ?? values.namespaceGuard,
  };

  requireKinds(flags.kind ?? []);
  const joined = joinConfigs(fresh.config, earlier.config, flags.kind?.length ? { kinds: { add: flags.kind } } : {});
  const config = joinConfigs(joined, {
    scope: joined.scope && chosen.scope,
    image: joined.image && chosen.image,
    namespaceGuard: joined.namespaceGuard === undefined ? undefined : (chosen.namespaceGuard ?? false),
  });
  const guarded = ours.written.form !== "absent" || theirs.written.form !== "absent";
  const text = guarded ? valuesText(theirs.written, values, chosen) : undefined;
  const edits = [
    { file: configFile, before: readText(join(fresh.folder, configFile)), after: textFor(config, [earlier, fresh]) },
    ...(guarded
      ? [
          { file: valuesFile, before: theirs.written.stored, after: text },
          proposeSchema(fresh.folder, text, repositoryOf(fresh) !== undefined),
        ]
      : []),
    ...valueFilesOf(earlier, fresh),
  ];
  // Beside an author's configuration, --scope is saved only in the block.
  const flagsWereSaved = authorshipOf(readText(join(earlier.folder, configFile)) ?? "", configFile) === "ours";
  return {
    edits: changing(edits),
    overruled: overruled.filter(({ key }) => !(key in flags)),
    wishes: {
      earnScopeAgain: flagsWereSaved && !joined.scope && ours.written.form === "intact" && !theirs.values.scope,
      defaultOff: flags.defaultOff ?? readFacts(readText(join(earlier.folder, hookFile)))?.defaultOff,
      library: flags.library ?? repositoryOf(earlier),
    },
  };
}

function repositoryOf({ folder }: Chart): string | undefined {
  return dependencyIn(readText(join(folder, chartFile)) ?? "")?.repository;
}

function settingsOf({ folder, config }: Chart, defaults: GuardValues): Settings {
  const written = readWrittenValues(folder);
  const byHand = isByHand(written);
  const edited: GuardValues = changesTo(
    defaults,
    byHand ? written.values : { enabled: written.values.enabled ?? true },
  );
  for (const key of ["rbac", "networkPolicy"] as const)
    if (edited[key]) edited[key] = changesTo(defaults[key] ?? {}, edited[key]);
  const scope = narrowest([config.scope ?? [], written.values.scope ?? []].flat());
  const namespaceGuard = written.values.namespaceGuard || config.namespaceGuard;
  return {
    written,
    values: { ...edited, ...(scope && { scope }), ...(namespaceGuard !== undefined && { namespaceGuard }) },
    image: byHand ? (written.chosenImage ?? config.image) : (config.image ?? written.chosenImage),
  };
}

/** A block stays intact, and so renewable, as long as flags could have written it. */
function valuesText(
  upstream: WrittenValues,
  values: GuardValues,
  { enabled = true, scope = "release", image = defaultImage, namespaceGuard = false }: Partial<BlockChoices>,
): string {
  const text = isByHand(upstream)
    ? (upstream.text ?? "")
    : withBlock(upstream.text, blockBody({ enabled, scope, image, namespaceGuard }, upstream.text));
  const present = guardValuesIn(text) ?? {};
  const wanted = {
    ...values,
    enabled,
    scope,
    namespaceGuard,
    image: imageValue(image, typeof values.image === "object" ? values.image : present.image),
    rbac: { ...present.rbac, ...changesTo({ ...defaultValues.rbac, ...present.rbac }, values.rbac ?? {}) },
    networkPolicy: {
      ...present.networkPolicy,
      ...changesTo({ ...defaultValues.networkPolicy, ...present.networkPolicy }, values.networkPolicy ?? {}),
    },
  };
  // What the library has as its default needs no line, unless it outweighs one.
  const { scope: _, ...unscoped } = defaultValues;
  return withGuardValues(text, changesTo({ ...unscoped, rbac: {}, networkPolicy: {}, ...present }, wanted));
}

/** Files that the saved render reads, and that only the earlier copy holds. */
function valueFilesOf(earlier: Chart, fresh: Chart): Edit[] {
  return (earlier.config.render?.valueFiles ?? [])
    .map((file) => relative(earlier.folder, resolve(earlier.folder, file)).replaceAll("\\", "/"))
    .filter((file) => !file.startsWith("../") && !existsSync(resolve(fresh.folder, file)))
    .map((file) => ({ file, after: readText(join(earlier.folder, file)) }));
}

/** Values for a subchart's guard lie among the chart's own, where no edit can be told from the old version's text. */
function requireSubchartValues({ shownAs }: Chart, earlier: WrittenValues, fresh: WrittenValues): void {
  const lostIn = (was: unknown, is: unknown, path: string[]): string[] =>
    Object.entries(typeof was === "object" ? (was ?? {}) : {}).flatMap(([key, inner]) => {
      const now = (is as Record<string, unknown> | null | undefined)?.[key];
      if (key !== "finalizerGuard") return lostIn(inner, now, [...path, key]);
      return path.length === 0 || isDeepStrictEqual(inner, now)
        ? []
        : `${[...path, key].join(".")}: ${JSON.stringify(inner)}`;
    });
  const lost = lostIn(parseValues(earlier.text), parseValues(fresh.text), []);
  if (lost.length === 0) return;
  throw new Failure(
    `replacing ${shownAs} would lose these values, so no file was changed\n${lost.join("\n")}`,
    `Move them into the top-level finalizerGuard of ${join(shownAs, valuesFile)}, or remove them there.`,
    exitCodes.refused,
  );
}
