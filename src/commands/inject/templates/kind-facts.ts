import { isDeepStrictEqual } from "node:util";
import type { FoundKind, Inventory } from "../../../detect/inventory.ts";
import { laterKinds } from "../../../detect/order/kind-order.ts";
import { isClusterScoped, plannedKinds } from "../../../detect/planning.ts";
import type { KindFacts } from "../../../guard/facts.ts";
import { domainOf } from "../../../model/finalizer.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { orderOf, stepsOf } from "../../../model/order/order.ts";

/** The plan's kinds in the order in which they go. `operatorIds` are those that the template lists. */
export function kindFactsOf(inventory: Inventory, operatorIds: string[]): Record<string, KindFacts> {
  const planned = plannedKinds(inventory);
  const later = laterKinds(inventory);
  const order = stepsOf(
    planned.map(({ resource }) => resource),
    orderOf(inventory.kinds.flatMap(({ edges }) => edges)),
  ).flat();
  const entries = planned
    .toSorted((one, other) => order.indexOf(one.resource) - order.indexOf(other.resource))
    .map(({ resource, role, operators, before, refersTo, namedAfter, ...rest }): [string, KindFacts] => {
      const { group } = splitResource(resource);
      const found = inventory.kinds.find((kind) => kind.resource === resource) as FoundKind;
      const short = (names?: string[]): string[] | undefined =>
        names?.map((name) => (splitResource(name).group === group ? splitResource(name).plural : name));
      const named = [before, refersTo, namedAfter].flatMap((names) => names ?? []).sort();
      const usualDomain = group.split(".").slice(-2).join(".");
      const facts: KindFacts = {
        kind: found.crd?.kind ?? found.objects?.kind,
        ...rest,
        ...(isClusterScoped(found) && { clusterScoped: true }),
        ...(role !== "managed" && { role }),
        ...(!isDeepStrictEqual(operators, operatorIds) && { operators }),
        ...(domainOf(group) !== usualDomain && { domain: domainOf(group) }),
        before: short(before),
        refersTo: short(refersTo),
        namedAfter: short(namedAfter),
        ...(!isDeepStrictEqual(later.get(resource), named) && { later: short(later.get(resource)) }),
      };
      return [resource, facts];
    });
  return Object.fromEntries(entries);
}
