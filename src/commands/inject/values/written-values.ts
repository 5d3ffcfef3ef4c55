import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeIssues } from "../../../chart/config.ts";
import { readText } from "../../../chart/files.ts";
import { Failure } from "../../../failure.ts";
import { defaultImage, earlierDefaultImages, formatImage, parseImage } from "../../../guard/image.ts";
import { fill } from "../../../guard/library/fill.ts";
import { releasedFactsFile } from "../../../guard/names.ts";
import { defaultValues, type GuardValues, joinedMaps, valuesSchema } from "../../../guard/values.ts";
import type { Scope } from "../../../model/plan.ts";
import { migratedValues } from "./migration.ts";
import { findBlock, guardKeyIn, valuesFile } from "./values-block.ts";

/** What a chart's values.yaml says of the guard. */
export interface WrittenValues {
  /** The file as it is. */
  stored?: string;
  /** The same, with an edited block of an earlier format brought into this one. */
  text?: string;
  /** `own` is a key outside any block. */
  form: "absent" | "intact" | "edited" | "own";
  values: GuardValues;
  /** The image, unless it is some version's default, which inject renews. */
  chosenImage?: string;
}

export function readWrittenValues(folder: string): WrittenValues {
  const stored = readText(join(folder, valuesFile));
  const block = findBlock(stored);
  const form = block ? (block.edited ? "edited" : "intact") : guardValuesIn(stored) ? "own" : "absent";
  const released = block ? block.format === 1 : existsSync(join(folder, releasedFactsFile));
  const text = released && isByHand({ form }) && guardValuesIn(stored) ? migratedValues(stored ?? "") : stored;
  const all = guardValuesIn(text) ?? {};
  const { enabled, scope, namespaceGuard } = all;
  const image = formatImage(overlay(all).image ?? "");
  const isDefault = image === defaultImage || (form === "intact" && earlierDefaultImages.includes(image));
  const values = form === "intact" ? { enabled, scope, namespaceGuard } : all;
  return { stored, text, form, values, chosenImage: isDefault ? undefined : image };
}

export function isByHand({ form }: Pick<WrittenValues, "form">): boolean {
  return form === "edited" || form === "own";
}

/** What flags can put into the block. */
export interface BlockChoices {
  enabled: boolean;
  scope: Scope;
  image: string;
  namespaceGuard: boolean;
}

/**
 * Comments that tell a generator of schemas that the key takes more than the block shows, each after the sign that the
 * file is written for that generator.
 */
const generatorHints: [RegExp, string][] = [
  [/^\s*# @schema\s*$/m, "# @schema\n# additionalProperties: true\n# @schema\n"],
  [/^\s*## @param /m, "## @skip finalizerGuard\n"],
  [/^\s*# \+docs:/m, "# The pre-delete hook of finalizer-guard.\n# +docs:property\n"],
];

/** The block for the values.yaml that `text` is. */
export function blockBody({ image, ...choices }: BlockChoices, text = ""): string {
  const block = findBlock(text);
  const around = block ? text.slice(0, block.start) + text.slice(block.end) : text;
  const { registry, repository, tag, digest } = parseImage(image);
  const quoted = JSON.stringify;
  return fill("values.yaml", {
    ...choices,
    annotations: generatorHints.find(([sign]) => sign.test(around))?.[1] ?? "",
    image: {
      registry: quoted(registry),
      repository: quoted(repository),
      tag: quoted(tag),
      digest: digest && quoted(digest),
    },
  });
}

/** The value for `image` that means this reference, and keeps the pull policy of the `present` one. */
export function imageValue(reference: string, present: GuardValues["image"]): GuardValues["image"] {
  const { digest: _, ...kept } = typeof present === "object" ? present : {};
  const { digest, ...parts } = parseImage(reference);
  return { ...kept, ...parts, ...(digest && { digest }) };
}

export function guardValuesIn(text: string | undefined): GuardValues | undefined {
  const found = guardKeyIn(text) as GuardValues | null | undefined;
  if (found === undefined || found === null) return undefined;
  // To Helm a null is a key that was removed. In the maps that have defaults, it removes one of those.
  const parsed = valuesSchema.safeParse(JSON.parse(JSON.stringify(found, (_, value) => value ?? undefined)));
  if (parsed.success)
    return {
      ...parsed.data,
      ...Object.fromEntries(joinedMaps.flatMap((key) => (found[key] ? [[key, found[key]]] : []))),
    };
  throw new Failure(
    `finalizerGuard in ${valuesFile} is not valid: ${describeIssues(parsed.error)}`,
    "Correct it; docs/values.md lists every key.",
  );
}

/** These values over the library's defaults. */
export function overlay(given: GuardValues): GuardValues {
  const image = typeof given.image === "string" ? parseImage(given.image) : given.image;
  return {
    ...defaultValues,
    ...given,
    image: { ...defaultValues.image, ...image },
    rbac: { ...defaultValues.rbac, ...given.rbac },
    networkPolicy: { ...defaultValues.networkPolicy, ...given.networkPolicy },
  };
}
