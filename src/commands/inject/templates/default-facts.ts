import { isDeepStrictEqual } from "node:util";
import type { Facts } from "../../../guard/facts.ts";
import { type Image, sameRepository } from "../../../guard/image.ts";
import { defaultValues, type GuardValues } from "../../../guard/values.ts";
import { changesTo } from "../earlier-copy/narrower-values.ts";
import type { Wishes } from "../values/values-edits.ts";
import { isByHand, type WrittenValues } from "../values/written-values.ts";

/** What the template repeats of values.yaml. `earlier` are the facts that it had. */
export function defaultFactsOf(
  values: GuardValues,
  written: WrittenValues,
  wishes: Wishes,
  earlier: Partial<Facts> | undefined,
): Pick<Facts, "defaults" | "unset" | "defaultOff"> {
  const defaults: GuardValues = { scope: values.scope, ...changesTo(defaultValues, values) };
  for (const key of ["rbac", "networkPolicy"] as const)
    if (defaults[key]) defaults[key] = changesTo(defaultValues[key], defaults[key]);

  const image = values.image as Image;
  const had = { ...defaultValues.image, ...(earlier?.defaults?.image as object) };
  // A bot bumps the tag in values.yaml alone, and its pull request must pass.
  const bumped = earlier && isByHand(written) && wishes.image === undefined && sameRepository(had, image);
  const repeated = bumped ? { ...image, tag: had.tag, digest: had.digest } : image;
  defaults.image = isDeepStrictEqual(repeated, defaultValues.image) ? undefined : repeated;

  const meantOff = wishes.defaultOff ?? (isByHand(written) ? earlier?.defaultOff : true);
  return { defaults, unset: nullsIn(defaults), defaultOff: (meantOff && !values.enabled) || undefined };
}

function nullsIn(values: object): object | undefined {
  const entries = Object.entries(values).flatMap(([key, value]) => {
    const inner = typeof value === "object" && value && !Array.isArray(value) ? nullsIn(value) : undefined;
    return value === null || inner ? [[key, inner ?? null]] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
