import { mapParallel, unique } from "../../collections.ts";
import type { FoundOperator, Inventory } from "../../detect/inventory.ts";
import { carriersOpenTo } from "../../detect/kinds/carriers.ts";
import { kindsToDrain, plannedKinds } from "../../detect/planning.ts";
import { Lister } from "../../drain/observe/lister.ts";
import type { Client } from "../../kube/client.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { domainOf } from "../../model/finalizer.ts";
import { type Item, toItem } from "../../model/item.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { allows } from "../../model/rbac.ts";
import { isStandIn } from "../../olm/resources.ts";
import { type Namespace, withSpecFinalizers } from "../doctor/reach.ts";

/** A kind on which a chart's operators run finalizers. */
export interface FinalizedKind {
  resource: string;
  /** Their ids. */
  operators: string[];
  /** Tells their finalizers on a kind that is not their own. */
  isTheirs?: (finalizer: string) => boolean;
}

/** The operators' own kinds, and the others that they may update, the Namespace among them. */
export function finalizedKinds(inventory: Inventory): FinalizedKind[] {
  const managed = kindsToDrain(inventory).filter(({ role }) => role === "managed");
  const domains = managed.map(({ resource }) => domainOf(resource));
  const carriersOf = ({ id, grants, basis }: FoundOperator): FinalizedKind[] =>
    carriersOpenTo(grants, inventory)
      .filter(({ resource }) => allows(grants, resource, "update", "patch"))
      .map(({ resource, finalizers: prefixes = [] }) => {
        // With no group of its own and no known prefix, any finalizer on the kinds that it marks may be its.
        const unnamed = basis.type === "carriers" && basis.resources.includes(resource) && prefixes.length === 0;
        const isTheirs = (finalizer: string): boolean =>
          unnamed || domains.includes(domainOf(finalizer)) || prefixes.some((prefix) => finalizer.startsWith(prefix));
        return { resource, operators: [id], isTheirs };
      });
  const carriers = inventory.operators.filter((operator) => !isStandIn(operator)).flatMap(carriersOf);
  const shared = unique(carriers.map(({ resource }) => resource))
    .filter((resource) => !managed.some((kind) => kind.resource === resource))
    .map((resource): FinalizedKind => {
      const ofKind = carriers.filter((carrier) => carrier.resource === resource);
      const isTheirs = (finalizer: string): boolean => ofKind.some((carrier) => carrier.isTheirs?.(finalizer));
      return { resource, operators: ofKind.flatMap(({ operators }) => operators), isTheirs };
    });
  return [...managed.map(({ resource, operators }) => ({ resource, operators })), ...shared];
}

/** Lists the cluster's objects of these kinds. Of a kind that is not the operators', only those with their finalizers. */
export function readerOf(client: Client, inventory: Inventory, kinds: FinalizedKind[]): () => Promise<Item[]> {
  const lister = new Lister({ kinds: plannedKinds(inventory) });
  const list = async ({ resource, isTheirs }: FinalizedKind): Promise<Item[]> => {
    const whole = resource === "namespaces";
    const read = (kind: ServedKind, object: KubeObject): Item[] => {
      const item = toItem(kind, whole ? withSpecFinalizers(object as Namespace) : object);
      if (!isTheirs) return [item];
      const finalizers = item.finalizers.filter(isTheirs);
      return finalizers.length > 0 ? [{ ...item, finalizers }] : [];
    };
    return (await lister.list(client, resource, read, !whole)).flat();
  };
  return async () => (await mapParallel(kinds, 4, list)).flat();
}

export async function terminatingNamespaces(client: Client): Promise<string[]> {
  const read = ({ metadata }: KubeObject): string[] => (metadata.deletionTimestamp ? [metadata.name] : []);
  return (await client.list(pathOf(namespaces), read, { metadataOnly: true })).flat();
}

/** In a terminating namespace the namespace guard may still hold an object back, whose turn comes later. */
export function isStuck({ finalizers, terminating, namespace = "" }: Item, terminatingNamespaces: string[]): boolean {
  return finalizers.length > 0 && (terminating || terminatingNamespaces.includes(namespace));
}
