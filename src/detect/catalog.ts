import * as z from "zod";
import { carrierSchema, customResource, orderSchema } from "../chart/choices.ts";
import entries from "./catalog.json";

const entrySchema = z.strictObject({
  project: z.string(),
  /** The entry applies to an operator that manages one of these. `*.group` covers that group and those below it. */
  kinds: z.array(z.string()).min(1),
  /** Kinds whose CRDs the operator installs itself, and that its rules do not name. */
  installs: z.array(customResource).optional(),
  /** What its finalizers destroy. */
  destroys: z.string().optional(),
  /** The kinds whose finalizers destroy nothing, each by its name: a later version may add one that does. */
  harmless: z.strictObject({ kinds: z.array(customResource).min(1), because: z.string() }).optional(),
  /** What the program does that the chart's own pre-delete hook runs. */
  ownHook: z.enum(["gates", "strips"]).optional(),
  order: orderSchema.optional(),
  carriers: z.array(carrierSchema.extend({ heldBy: customResource.optional() })).optional(),
  /** The repository and the files that show it. */
  source: z.string().regex(/^[\w.-]+\/[\w.-]+: \S/),
});

export type CatalogEntry = z.infer<typeof entrySchema>;

/** What no manifest shows about well-known operators. */
export function catalog(): CatalogEntry[] {
  return entries.map((entry) => entrySchema.parse(entry));
}

/** Every order that the catalog knows. */
export function catalogChains(): string[][] {
  return entries.flatMap(({ order = [] }) => order);
}

/** The entries that order one of these kinds, whoever runs their operator. */
export function entriesOrdering(resources: string[]): CatalogEntry[] {
  return entries
    .filter(({ order }) => order?.flat().some((resource) => resources.includes(resource)))
    .map((entry) => entrySchema.parse(entry));
}

export function entriesFor(managed: string[]): CatalogEntry[] {
  const covers = (pattern: string, resource: string): boolean =>
    pattern.startsWith("*.") ? resource.endsWith(pattern.slice(1)) : resource === pattern;
  // Checking only what applies keeps every start quick.
  return entries
    .filter(({ kinds }) => kinds.some((pattern) => managed.some((resource) => covers(pattern, resource))))
    .map((entry) => entrySchema.parse(entry));
}
