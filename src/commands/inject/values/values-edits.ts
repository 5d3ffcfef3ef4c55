import { join } from "node:path";
import type { Chart } from "../../../chart/chart.ts";
import { readText } from "../../../chart/files.ts";
import { narrowest } from "../../../detect/planning.ts";
import { Failure } from "../../../failure.ts";
import { defaultImage, formatImage } from "../../../guard/image.ts";
import { type GuardValues, valuesJsonSchema } from "../../../guard/values.ts";
import type { Scope } from "../../../model/plan.ts";
import { type Conflict, describeValues, type Proposal } from "../edits/proposal.ts";
import { findEntry, schemaFile, withEntry } from "./schema-entry.ts";
import { withGuardValues } from "./set-values.ts";
import { valuesFile, withBlock } from "./values-block.ts";
import { blockBody, guardValuesIn, imageValue, isByHand, overlay, readWrittenValues } from "./written-values.ts";

export interface Wishes {
  scope?: Scope;
  image?: string;
  namespaceGuard?: boolean;
  /** The block's scope is only what an earlier version of the chart earned, and this one may earn less. */
  earnScopeAgain?: boolean;
}

/** The block is there to be edited, so of an edited one only what a wish contradicts is ever changed. */
export function proposeValues(
  { folder }: Chart,
  wishes: Wishes,
  fallbackScope: Scope,
): { proposal: Proposal; values: GuardValues } {
  const written = readWrittenValues(folder);
  const { text: before, values: present } = written;
  const standing = wishes.earnScopeAgain ? narrowest([present.scope ?? fallbackScope, fallbackScope]) : present.scope;
  const body = blockBody(
    wishes.scope ?? standing ?? fallbackScope,
    wishes.image ?? (isByHand(written) ? undefined : written.chosenImage) ?? defaultImage,
    wishes.namespaceGuard ?? present.namespaceGuard ?? false,
  );
  const defaults = guardValuesIn(body) as GuardValues;
  if (!isByHand(written))
    return { proposal: { file: valuesFile, before, after: withBlock(before, body) }, values: defaults };

  const values = overlay(defaults, present);
  const image = formatImage(values.image ?? "");
  const differing = {
    ...(wishes.scope && wishes.scope !== values.scope && { scope: values.scope }),
    ...(wishes.image && wishes.image !== image && { image }),
    ...(wishes.namespaceGuard !== undefined &&
      wishes.namespaceGuard !== values.namespaceGuard && { namespaceGuard: values.namespaceGuard }),
  };
  if (Object.keys(differing).length === 0) return { proposal: { file: valuesFile, before, after: before }, values };
  if (written.form === "own")
    throw new Failure(
      `${valuesFile} has a finalizerGuard key of its own, with ${describeValues(differing)}`,
      "Change it there, or remove the key.",
    );
  const wished = { ...wishes, image: wishes.image && imageValue(wishes.image, present.image) };
  const changes = Object.fromEntries(Object.entries(wished).filter(([key]) => key in differing));
  const after = withGuardValues(before ?? "", changes);
  return {
    proposal: { file: valuesFile, before, after, conflict: { type: "contradicted", values: differing } },
    values: overlay(defaults, guardValuesIn(after) ?? {}),
  };
}

export function proposeSchema({ folder }: Chart): Proposal {
  const before = readText(join(folder, schemaFile));
  const unchanged = { file: schemaFile, before, after: before };
  if (!before?.trim()) return unchanged;
  const schema = valuesJsonSchema();
  const entry = findEntry(before);
  // One that a generator made from values.yaml is the author's business.
  if (entry?.authorship === "foreign" || entry?.is(schema)) return unchanged;
  const conflict: Conflict | undefined = entry?.authorship === "edited" ? { type: "edited", part: "entry" } : undefined;
  return { ...unchanged, after: withEntry(entry?.removed ?? before, schema), conflict };
}
