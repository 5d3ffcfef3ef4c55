import { mapParallel } from "../../collections.ts";
import type { Client } from "../../kube/client.ts";
import { finalizerTest } from "../../model/finalizer.ts";
import { type Item, isLifeSupport, toItem } from "../../model/item.ts";
import type { Metadata } from "../../model/kube-object.ts";
import type { Operator } from "../../model/operator.ts";
import type { Plan } from "../../model/plan.ts";
import { type Sighting, unnamedFinalizers } from "../decide/partial/unnamed-finalizers.ts";
import { recordOfItem } from "../decide/snapshot.ts";
import type { Lister } from "./lister.ts";

/**
 * Objects of other kinds that bear one of the operator's finalizers, and the kinds that may not be listed. What they
 * tell of those finalizers is added to `seenFinalizers`.
 */
export async function listCarried(
  client: Client,
  plan: Plan,
  lister: Lister,
  operators: Operator[],
  seenFinalizers: Set<string>,
): Promise<{ items: Item[]; unseen: string[] }> {
  const carriers = plan.carriers.filter(({ resource }) => !plan.kinds.some((kind) => kind.resource === resource));
  const isOwn = (item: Item): boolean => recordOfItem(plan, item) === "deleted";
  const sightings: Sighting[] = [];
  const lists = await mapParallel(carriers, 3, ({ resource, unnamed }) =>
    lister.listIfAllowed(client, resource, (kind, object): Item[] => {
      if (!object.metadata.finalizers) return [];
      const item = toItem(kind, object);
      for (const finalizer of unnamed ? item.finalizers : [])
        sightings.push({ finalizer, writer: writerOf(object.metadata, finalizer), own: isOwn(item) });
      return item.finalizers.length > 0 ? [{ ...item, references: [] }] : [];
    }),
  );
  if (sightings.length > 0) {
    const { groups } = await client.request<{ groups: { name: string }[] }>("GET", "/apis");
    const evidence = {
      programs: operators.map(({ program }) => program),
      prefixes: carriers.flatMap(({ finalizers = [] }) => finalizers),
      apiGroups: groups.map(({ name }) => name),
    };
    for (const name of unnamedFinalizers(sightings, evidence)) seenFinalizers.add(name);
  }
  return {
    items: carriers.flatMap(({ finalizers: prefixes, guessed }, index) => {
      const isOperators = finalizerTest(plan, seenFinalizers, prefixes);
      return (lists[index]?.flat() ?? []).flatMap((item) => {
        // Helm deletes the release's own in any case, so there it is safe to take every finalizer for the operator's.
        const all = !guessed && !isLifeSupport(item) && isOwn(item);
        const finalizers = all ? item.finalizers : item.finalizers.filter(isOperators);
        return finalizers.length > 0 ? [{ ...item, finalizers }] : [];
      });
    }),
    unseen: carriers.filter((_, index) => !lists[index]).map(({ resource }) => resource),
  };
}

function writerOf({ managedFields = [] }: Metadata, finalizer: string): string | undefined {
  return managedFields.find(({ fieldsV1 }) => fieldsV1?.["f:metadata"]?.["f:finalizers"]?.[`v:"${finalizer}"`])
    ?.manager;
}
