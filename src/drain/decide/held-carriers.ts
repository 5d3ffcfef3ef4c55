import type { Item } from "../../model/item.ts";
import type { Plan } from "../../model/plan.ts";
import type { Snapshot } from "./snapshot.ts";

/**
 * Whether each of a carrier's finalizers belongs to an object that is judged itself. The carrier is freed when that
 * goes, and otherwise that is the blocker: deleting the carrier, which may be a namespace, is no remedy.
 */
export function isHeldByAnother({ carriers }: Plan, { items }: Snapshot, carried: Item): boolean {
  const { heldBy, finalizers: prefixes = [] } = carriers.find(({ resource }) => resource === carried.resource) ?? {};
  if (!heldBy) return false;
  const holders = items.filter(({ resource, finalizers }) => resource === heldBy && finalizers.length > 0);
  return carried.finalizers.every((finalizer) =>
    holders.some(({ name }) => prefixes.some((prefix) => finalizer === prefix + name)),
  );
}
