import { groupBy } from "../../collections.ts";
import { linksOf } from "../../drain/decide/links.ts";
import type { Item } from "../../model/item.ts";
import type { PlannedKind } from "../../model/plan.ts";

/** For those of the `going` objects that have to be gone before another of them, one such other. */
export function neededAmong(kinds: PlannedKind[], items: Item[], going: Item[]): Map<Item, Item> {
  const isBefore = (one: Item, other: Item): boolean =>
    kinds.some(({ resource, before = [] }) => resource === one.resource && before.includes(other.resource));
  const all = groupBy(items, ({ resource }) => resource);
  // The order of kinds says nothing of single objects, so it counts where none of the later kind is left.
  const wholly = [...groupBy(going, ({ resource }) => resource)].flatMap(([resource, ofKind]) =>
    all.get(resource)?.length === ofKind.length ? ofKind.slice(0, 1) : [],
  );
  const pairs = [
    ...going.flatMap((item) => wholly.filter((other) => isBefore(item, other)).map((other) => [item, other] as const)),
    ...linksOf(going).flatMap(({ from, to: [other], certainty }) =>
      other && certainty !== "faint" ? [[from, other] as const] : [],
    ),
  ];
  return new Map(pairs.filter(([item, other]) => item.resource !== other.resource && !isBefore(other, item)));
}
