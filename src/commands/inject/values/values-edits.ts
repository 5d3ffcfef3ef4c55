import { narrowest } from "../../../detect/planning.ts";
import { Failure } from "../../../failure.ts";
import { defaultImage, formatImage } from "../../../guard/image.ts";
import type { GuardValues } from "../../../guard/values.ts";
import type { Scope } from "../../../model/plan.ts";
import { describeValues, type Proposal } from "../edits/proposal.ts";
import { withGuardValues } from "./set-values.ts";
import { valuesFile, withBlock } from "./values-block.ts";
import { blockBody, guardValuesIn, imageValue, isByHand, overlay, type WrittenValues } from "./written-values.ts";

export interface Wishes {
  scope?: Scope;
  image?: string;
  namespaceGuard?: boolean;
  defaultOff?: boolean;
  /** The block's scope is only what an earlier version of the chart earned, and this one may earn less. */
  earnScopeAgain?: boolean;
}

/** The block is there to be edited, so of an edited one only what a wish contradicts is ever changed. */
export function proposeValues(
  written: WrittenValues,
  wishes: Wishes,
  fallbackScope: Scope,
): { proposal: Proposal; values: GuardValues } {
  const { stored: before, text, values: present } = written;
  const standing = wishes.earnScopeAgain ? narrowest([present.scope ?? fallbackScope, fallbackScope]) : present.scope;
  const chosen = {
    enabled: wishes.defaultOff === undefined ? (present.enabled ?? true) : !wishes.defaultOff,
    scope: wishes.scope ?? standing ?? fallbackScope,
    image: wishes.image ?? (isByHand(written) ? undefined : written.chosenImage) ?? defaultImage,
    namespaceGuard: wishes.namespaceGuard ?? present.namespaceGuard ?? false,
  };
  const body = blockBody(chosen, text);
  const defaults = overlay(guardValuesIn(body) ?? {});
  if (!isByHand(written))
    return { proposal: { file: valuesFile, before, after: withBlock(text, body) }, values: defaults };

  const over = (given: GuardValues): GuardValues => {
    const image = typeof given.image === "string" ? given.image : { ...(defaults.image as object), ...given.image };
    return overlay({ ...defaults, ...given, image });
  };
  const values = over(present);
  const is = { ...values, image: formatImage(values.image ?? "") };
  const wished = { ...wishes, enabled: wishes.defaultOff === undefined ? undefined : !wishes.defaultOff };
  const keys = (["enabled", "scope", "image", "namespaceGuard"] as const).filter(
    (key) => wished[key] !== undefined && wished[key] !== is[key],
  );
  if (keys.length === 0) return { proposal: { file: valuesFile, before, after: text }, values };
  const differing = Object.fromEntries(keys.map((key) => [key, is[key]]));
  if (written.form === "own")
    throw new Failure(
      `${valuesFile} has a finalizerGuard key of its own, with ${describeValues(differing)}`,
      "Change it there, or remove the key.",
    );
  const becomes = { ...wished, image: wishes.image && imageValue(wishes.image, present.image) };
  const after = withGuardValues(text ?? "", Object.fromEntries(keys.map((key) => [key, becomes[key]])));
  return {
    proposal: { file: valuesFile, before, after, conflict: { type: "contradicted", values: differing } },
    values: over(guardValuesIn(after) ?? {}),
  };
}
