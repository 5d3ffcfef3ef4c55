import { mapParallel } from "../../collections.ts";
import type { Client } from "../../kube/client.ts";
import { finalizerTest } from "../../model/finalizer.ts";
import { type Item, isLifeSupport, toItem } from "../../model/item.ts";
import type { Plan } from "../../model/plan.ts";
import { recordOfItem } from "../decide/snapshot.ts";
import type { Lister } from "./lister.ts";

/** Objects of other kinds that bear one of the operator's finalizers, and the kinds that may not be listed. */
export async function listCarried(
  client: Client,
  plan: Plan,
  lister: Lister,
  seenFinalizers: ReadonlySet<string>,
): Promise<{ items: Item[]; unseen: string[] }> {
  const carriers = plan.carriers.filter(({ resource }) => !plan.kinds.some((kind) => kind.resource === resource));
  const lists = await mapParallel(carriers, 3, ({ resource, finalizers: prefixes, guessed }) => {
    const isOperators = finalizerTest(plan, seenFinalizers, prefixes);
    return lister.listIfAllowed(client, resource, (kind, object): Item[] => {
      if (!object.metadata.finalizers) return [];
      const item = toItem(kind, object);
      // Helm deletes the release's own in any case, so there it is safe to take every finalizer for the operator's.
      const all = !guessed && !isLifeSupport(item) && recordOfItem(plan, item) === "deleted";
      const finalizers = all ? item.finalizers : item.finalizers.filter(isOperators);
      return finalizers.length > 0 ? [{ ...item, finalizers, references: [] }] : [];
    });
  });
  return {
    items: lists.flatMap((list) => list?.flat() ?? []),
    unseen: carriers.filter((_, index) => !lists[index]).map(({ resource }) => resource),
  };
}
