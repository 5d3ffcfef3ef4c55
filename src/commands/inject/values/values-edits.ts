import { join } from "node:path";
import type { Chart } from "../../../chart/chart.ts";
import { describeIssues } from "../../../chart/config.ts";
import { readText } from "../../../chart/files.ts";
import { Failure } from "../../../failure.ts";
import { defaultImage, formatImage, parseImage } from "../../../guard/image.ts";
import { type GuardValues, valuesJsonSchema, valuesSchema } from "../../../guard/values.ts";
import type { Scope } from "../../../model/plan.ts";
import { type Conflict, describeValues, type Proposal } from "../edits/proposal.ts";
import { fill } from "../templates/fill.ts";
import { findEntry, schemaFile, withEntry } from "./schema-entry.ts";
import { findBlock, parseValues, valuesFile, withBlock } from "./values-block.ts";

export interface Wishes {
  scope?: Scope;
  image?: string;
  namespaceGuard?: boolean;
}

/** The block is there to be edited, so an edited one stands unless a flag or the configuration contradicts it. */
export function proposeValues(
  { folder }: Chart,
  wishes: Wishes,
  fallbackScope: Scope,
): { proposal: Proposal; values: GuardValues } {
  const before = readText(join(folder, valuesFile));
  const block = findBlock(before);
  const present = guardValuesIn(before);
  const body = blockBody(
    wishes.scope ?? present?.scope ?? fallbackScope,
    wishes.image ?? defaultImage,
    wishes.namespaceGuard ?? present?.namespaceGuard ?? false,
  );
  const defaults = guardValuesIn(body) as GuardValues;
  const fresh = (conflict?: Conflict): ReturnType<typeof proposeValues> => ({
    proposal: { file: valuesFile, before, after: withBlock(before, body), conflict },
    values: defaults,
  });
  if (block ? !block.edited : !present) return fresh();

  const values = overlay(defaults, present ?? {});
  const image = formatImage(values.image ?? "");
  const differing = {
    ...(wishes.scope && wishes.scope !== values.scope && { scope: values.scope }),
    ...(wishes.image && wishes.image !== image && { image }),
    ...(wishes.namespaceGuard !== undefined &&
      wishes.namespaceGuard !== values.namespaceGuard && { namespaceGuard: values.namespaceGuard }),
  };
  if (Object.keys(differing).length === 0) return { proposal: { file: valuesFile, before, after: before }, values };
  if (block) return fresh({ type: "contradicted", values: differing });
  throw new Failure(
    `${valuesFile} has a finalizerGuard key of its own, with ${describeValues(differing)}`,
    "Change it there, or remove the key.",
  );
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

function blockBody(scope: Scope, image: string, namespaceGuard: boolean): string {
  const quoted = Object.fromEntries(
    Object.entries(parseImage(image)).map(([key, value]) => [key, JSON.stringify(value)]),
  );
  return fill("values.yaml", { scope, namespaceGuard, image: quoted });
}

function guardValuesIn(text: string | undefined): GuardValues | undefined {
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

function overlay(defaults: GuardValues, given: GuardValues): GuardValues {
  const image = typeof given.image === "string" ? parseImage(given.image) : given.image;
  return {
    ...defaults,
    ...given,
    image: { ...(defaults.image as object), ...image },
    rbac: { ...defaults.rbac, ...given.rbac },
    networkPolicy: { ...defaults.networkPolicy, ...given.networkPolicy },
  };
}
