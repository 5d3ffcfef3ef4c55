import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Chart } from "../../../chart/chart.ts";
import { configFile } from "../../../chart/config.ts";
import { readText } from "../../../chart/files.ts";
import { narrowest } from "../../../detect/planning.ts";
import { exitCodes, Failure } from "../../../failure.ts";
import { defaultImage } from "../../../guard/image.ts";
import type { GuardValues } from "../../../guard/values.ts";
import { authorshipOf } from "../edits/checksum.ts";
import { changing, type Edit } from "../edits/edits.ts";
import type { InjectOptions } from "../plan.ts";
import { requireKinds } from "../saved-config.ts";
import { withGuardValues } from "../values/set-values.ts";
import { parseValues, valuesFile, withBlock } from "../values/values-block.ts";
import { proposeSchema } from "../values/values-edits.ts";
import {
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
  earnScopeAgain: boolean;
}

/** One chart's word on the guard, from its values and its configuration. */
interface Settings {
  written: WrittenValues;
  values: GuardValues;
  image?: string;
}

/** The edits that give a fresh copy of a chart what was chosen in the copy that it replaces. Flags outweigh both. */
export function carryOver(earlier: Chart, fresh: Chart, flags: InjectOptions): Carried {
  const defaults = guardValuesIn(blockBody("release", defaultImage, false)) as GuardValues;
  const [ours, theirs] = [settingsOf(earlier, defaults), settingsOf(fresh, defaults)];
  requireSubchartValues(earlier, ours.written, theirs.written);
  // A guard that the chart brings speaks with its defaults too. Those of the earlier copy are no one's choice.
  const { scope: _, ...unscoped } = defaults;
  const upstream = { ...(theirs.written.form !== "absent" && unscoped), ...theirs.values };
  const { values, overruled } = narrowerValues(ours.values, upstream);
  const chosen = {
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
  const edits = [
    { file: configFile, before: readText(join(fresh.folder, configFile)), after: textFor(config, [earlier, fresh]) },
    ...(ours.written.form === "absent" && theirs.written.form === "absent"
      ? []
      : [
          { file: valuesFile, before: theirs.written.text, after: valuesText(theirs.written, values, chosen) },
          proposeSchema(fresh),
        ]),
    ...valueFilesOf(earlier, fresh),
  ];
  // Beside an author's configuration, --scope is saved only in the block.
  const flagsWereSaved = authorshipOf(readText(join(earlier.folder, configFile)) ?? "", configFile) === "ours";
  return {
    edits: changing(edits),
    overruled: overruled.filter(({ key }) => !(key in flags)),
    earnScopeAgain: flagsWereSaved && !joined.scope && ours.written.form === "intact" && !theirs.values.scope,
  };
}

function settingsOf({ folder, config }: Chart, defaults: GuardValues): Settings {
  const written = readWrittenValues(folder);
  const byHand = isByHand(written);
  const edited: GuardValues = byHand ? changesTo(defaults, written.values) : {};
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
  { scope = "release", image = defaultImage, namespaceGuard = false }: Omit<InjectOptions, "render">,
): string {
  const text = isByHand(upstream)
    ? (upstream.text ?? "")
    : withBlock(upstream.text, blockBody(scope, image, namespaceGuard));
  const present = guardValuesIn(text) ?? {};
  const wanted = {
    ...values,
    scope,
    namespaceGuard,
    image: imageValue(image, typeof values.image === "object" ? values.image : present.image),
    rbac: { ...present.rbac, ...values.rbac },
    networkPolicy: { ...present.networkPolicy, ...values.networkPolicy },
  };
  return withGuardValues(text, changesTo(present, wanted));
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
