import { join } from "node:path";
import { describeIssues } from "../../../chart/config.ts";
import { readText } from "../../../chart/files.ts";
import { Failure } from "../../../failure.ts";
import { defaultImage, formatImage, parseImage } from "../../../guard/image.ts";
import { type GuardValues, valuesSchema } from "../../../guard/values.ts";
import type { Scope } from "../../../model/plan.ts";
import { fill } from "../templates/fill.ts";
import { findBlock, parseValues, valuesFile } from "./values-block.ts";

/** What a chart's values.yaml says of the guard. */
export interface WrittenValues {
  text?: string;
  /** `own` is a key outside any block. */
  form: "absent" | "intact" | "edited" | "own";
  values: GuardValues;
  /** The image, unless it is some version's default, which inject renews. */
  chosenImage?: string;
}

const anyDefaultImage = /^docker\.io\/library\/node:[\d.]+-alpine[\d.]+$/;

export function readWrittenValues(folder: string): WrittenValues {
  const text = readText(join(folder, valuesFile));
  const block = findBlock(text);
  const values = guardValuesIn(text);
  const form = block ? (block.edited ? "edited" : "intact") : values ? "own" : "absent";
  const image = formatImage(overlay({ image: parseImage(defaultImage) }, values ?? {}).image ?? "");
  const isDefault = form === "intact" ? anyDefaultImage.test(image) : image === defaultImage;
  return { text, form, values: values ?? {}, chosenImage: isDefault ? undefined : image };
}

export function isByHand({ form }: WrittenValues): boolean {
  return form === "edited" || form === "own";
}

export function blockBody(scope: Scope, image: string, namespaceGuard: boolean): string {
  const quoted = Object.fromEntries(
    Object.entries(parseImage(image)).map(([key, value]) => [key, JSON.stringify(value)]),
  );
  return fill("values.yaml", { scope, namespaceGuard, image: quoted });
}

/** The value for `image` that means this reference, and keeps the pull policy of the `present` one. */
export function imageValue(reference: string, present: GuardValues["image"]): GuardValues["image"] {
  return { ...(typeof present === "object" && present), ...parseImage(reference) };
}

export function guardValuesIn(text: string | undefined): GuardValues | undefined {
  const found = parseValues(text).finalizerGuard;
  if (found === undefined || found === null) return undefined;
  // To Helm a null is a key that was removed.
  const parsed = valuesSchema.safeParse(JSON.parse(JSON.stringify(found, (_, value) => value ?? undefined)));
  if (parsed.success) return parsed.data;
  throw new Failure(
    `finalizerGuard in ${valuesFile} is not valid: ${describeIssues(parsed.error)}`,
    "Correct it; docs/values.md lists every key.",
  );
}

export function overlay(defaults: GuardValues, given: GuardValues): GuardValues {
  const image = typeof given.image === "string" ? parseImage(given.image) : given.image;
  return {
    ...defaults,
    ...given,
    image: { ...(defaults.image as object), ...image },
    rbac: { ...defaults.rbac, ...given.rbac },
    networkPolicy: { ...defaults.networkPolicy, ...given.networkPolicy },
  };
}
