import type { Choices } from "../../../chart/choices.ts";
import type { Config } from "../../../chart/config.ts";
import { groupBy, unique } from "../../../collections.ts";
import type { Inventory } from "../../../detect/inventory.ts";
import { edgesOfChains, laterKinds } from "../../../detect/order/kind-order.ts";
import { defaultScope, isWider } from "../../../detect/planning.ts";
import { domainOf } from "../../../model/finalizer.ts";
import { holderKindOf, type Item } from "../../../model/item.ts";
import { cycleIn, ranks } from "../../../model/order/order.ts";
import type { Carrier, Scope } from "../../../model/plan.ts";

/** What the running operator has shown, and neither the manifests nor the configuration do. */
export interface Lessons {
  kinds: string[];
  carriers: Required<Pick<Carrier, "resource" | "finalizers">>[];
  order: [string, string][];
}

/**
 * `finalized` have only the operator's finalizers, and `installed` are the CRDs that came with the run. A kind becomes
 * the operator's own only if its finalizer is named after its group: on a bundled CRD of another project the operator
 * is a guest, and the guard must not delete what others made.
 */
export function kindLessons(
  finalized: Pick<Item, "resource" | "finalizers">[],
  installed: string[],
  { kinds, carriers }: Pick<Inventory, "kinds" | "carriers">,
  { kinds: chosen }: Choices,
): Pick<Lessons, "kinds" | "carriers"> {
  const managed = kinds.filter(({ role }) => role === "managed").map(({ resource }) => resource);
  const settled = [
    ...managed,
    ...(chosen?.exclude ?? []),
    ...kinds.filter(({ external }) => external).map(({ resource }) => resource),
  ];
  const seen = [
    ...groupBy(
      finalized.filter((item) => !holderKindOf(item)),
      ({ resource }) => resource,
    ),
  ]
    .map(([resource, items]) => ({
      resource,
      finalizers: unique(items.flatMap(({ finalizers }) => finalizers)).sort(),
    }))
    .filter(({ resource, finalizers }) => finalizers.length > 0 && !settled.includes(resource))
    .sort((one, other) => one.resource.localeCompare(other.resource));
  const own = seen.filter(
    ({ resource, finalizers }) =>
      installed.includes(resource) && finalizers.some((name) => domainOf(name) === domainOf(resource)),
  );
  const isKnown = (resource: string, finalizer: string): boolean =>
    carriers.some(
      (carrier) =>
        carrier.resource === resource &&
        (managed.some((kind) => domainOf(kind) === domainOf(finalizer)) ||
          carrier.finalizers?.some((start) => finalizer.startsWith(start))),
    );
  return {
    kinds: own.map(({ resource }) => resource),
    carriers: seen
      .filter((one) => !own.includes(one))
      .map(({ resource, finalizers }) => ({
        resource,
        finalizers: finalizers.filter((name) => !isKnown(resource, name)),
      }))
      .filter(({ finalizers }) => finalizers.length > 0),
  };
}

/** The pairs that the guard lacks. Those that run in a circle, with each other or with the author's, are set apart. */
export function orderLessons(
  pairs: Lessons["order"],
  inventory: Inventory,
  { order = [] }: Choices,
): { order: Lessons["order"]; contradicted: Lessons["order"] } {
  const circle = cycleIn(edgesOfChains([...order, ...pairs], ranks.declared));
  const isCircular = (pair: string[]): boolean => pair.every((kind) => circle.includes(kind));
  const later = laterKinds(inventory);
  const lacking = pairs.filter(([first, then]) => !later.get(first)?.includes(then));
  return { order: lacking.filter((pair) => !isCircular(pair)), contradicted: lacking.filter(isCircular) };
}

/** The scope to write down, if the lessons would widen the chart's default. */
export function scopeToKeep(before: Inventory, after: Inventory, { scope }: Config): Scope | undefined {
  return !scope && isWider(defaultScope(after), defaultScope(before)) ? defaultScope(before) : undefined;
}
