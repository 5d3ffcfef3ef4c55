import { groupBy, unique } from "../../../collections.ts";
import { recordResource } from "../../../helm/records.ts";
import type { Client } from "../../../kube/client.ts";
import { endpoint, pathOf } from "../../../kube/paths.ts";
import type { ListedObject } from "../../../kube/scan.ts";
import type { Item } from "../../../model/item.ts";
import { type KubeObject, type OwnerReference, splitResource } from "../../../model/kube-object.ts";
import type { Peer } from "../../../model/operator.ts";
import { helmRelease, ownerOf, sameOwner } from "../../../model/owner.ts";
import type { NamespaceToDelete } from "./disposable.ts";

/** By name, the releases whose record has owners. An operator that is built on Helm makes one for each of its objects. */
export async function ownedReleases(client: Client, namespace: string): Promise<Map<string, OwnerReference[]>> {
  const resource = recordResource();
  if (!resource) return new Map();
  const read = ({ metadata: { labels = {}, ownerReferences = [] } }: KubeObject) => ({
    name: labels.name ?? "",
    revision: Number(labels.version),
    ownerReferences,
  });
  const options = { metadataOnly: true, query: { labelSelector: "owner=helm" } };
  const records = await client.list(pathOf(endpoint("v1", resource), namespace), read, options);
  const last = [...groupBy(records, ({ name }) => name).values()].map((revisions) =>
    revisions.reduce((one, other) => (other.revision > one.revision ? other : one)),
  );
  return new Map(
    last.flatMap(({ name, ownerReferences }) => (ownerReferences.length > 0 ? [[name, ownerReferences]] : [])),
  );
}

/**
 * The releases of this namespace that its objects name, and that have no record there under any driver. A record can go
 * with its owner before the objects do. Flux may keep one elsewhere.
 */
export function withoutRecord(namespace: string, contents: ListedObject[]): string[] {
  const recorded = contents.flatMap(({ object: { metadata } }) =>
    metadata.labels?.owner === "helm" ? [metadata.labels.name] : [],
  );
  const named = contents.flatMap(({ kind, object }) => {
    const owner = ownerOf(splitResource(kind.resource).group, kind.kind, object.metadata);
    return owner?.deployer === "helm" && !owner.via && owner.namespace === namespace ? owner.name : [];
  });
  return recordResource() ? unique(named).filter((name) => !recorded.includes(name)) : [];
}

/** It lies in the namespace, cannot hang, and is of a release that goes with its owner. */
export function goesWithOwner({ name: namespace, owned }: NamespaceToDelete, object: Item | Peer): boolean {
  if (!("resource" in object) || !object.bystander || object.keep || object.finalizers.length > 0) return false;
  return (
    object.namespace === namespace &&
    owned.some((name) => sameOwner(object.deployedBy, helmRelease({ name, namespace })))
  );
}
