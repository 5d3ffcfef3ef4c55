import { unique } from "../../collections.ts";
import type { Client } from "../../kube/client.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { type ReadFailure, readFailureOf } from "../../kube/read-failure.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { type Item, toItem } from "../../model/item.ts";
import type { KubeObject } from "../../model/kube-object.ts";

export type Namespace = KubeObject<{ finalizers?: string[] }>;

type Placed = Pick<Item, "resource" | "name" | "namespace" | "deployedBy">;

export interface Scanned {
  found: ListedObject[];
  /** Whole. Those of the cluster, or if they cannot be listed, the one that was asked about. */
  namespaces: Namespace[];
  readFailures: ReadFailure[];
}

const namespaceKind: ServedKind = { ...namespaces, resource: "namespaces", kind: "Namespace", namespaced: false };

/** The narrowest `-n` that covers an object. For a cluster-scoped one that no release claims there is only `-A`. */
export function homeOf(item: Placed): string | undefined {
  return item.resource === "namespaces" ? item.name : (item.namespace ?? releaseNamespaceOf(item));
}

/** `-n` covers what lies in the namespace, the Namespace itself, and the cluster-scoped objects of its releases. */
export function isCovered(item: Placed, namespace: string | undefined): boolean {
  return !namespace || homeOf(item) === namespace || (!item.namespace && releaseNamespaceOf(item) === namespace);
}

/** Helm's annotations outlast its record. */
function releaseNamespaceOf({ deployedBy }: Placed): string | undefined {
  return deployedBy?.deployer === "helm" ? deployedBy.namespace : undefined;
}

/** A Namespace has a second list of finalizers in its spec. This shows both in the usual place. */
export function withSpecFinalizers({ metadata, spec }: Namespace): KubeObject {
  const foreign = spec?.finalizers?.filter((finalizer) => finalizer !== "kubernetes") ?? [];
  const finalizers = unique([...(metadata.finalizers ?? []), ...foreign]);
  return { apiVersion: "v1", kind: "Namespace", metadata: foreign.length > 0 ? { ...metadata, finalizers } : metadata };
}

/** The objects that `wanted` picks, of all that `-n` or `-A` covers. */
export async function scanCovered(
  client: Client,
  kinds: ServedKind[],
  namespace: string | undefined,
  wanted: (listed: ListedObject) => boolean,
): Promise<Scanned> {
  const picks = (listed: ListedObject): boolean =>
    wanted(listed) && isCovered(toItem(listed.kind, listed.object), namespace);
  const clusterScoped = kinds.filter(({ namespaced, resource }) => !namespaced && resource !== "namespaces");
  const namespaced = kinds.filter((kind) => kind.namespaced);
  const [inside, outside, spaces] = await Promise.all([
    scan(client, namespaced, namespace, wanted),
    scan(client, clusterScoped, undefined, picks),
    readNamespaces(client, namespace),
  ]);
  const listed = spaces.namespaces.map((one) => ({ kind: namespaceKind, object: withSpecFinalizers(one) }));
  return {
    found: [...inside.found, ...outside.found, ...listed.filter(picks)],
    namespaces: spaces.namespaces,
    readFailures: [inside, outside, spaces].flatMap(({ readFailures }) => readFailures),
  };
}

async function readNamespaces(client: Client, only: string | undefined): Promise<Omit<Scanned, "found">> {
  const readFailures: ReadFailure[] = [];
  const whole = (object: Namespace): Namespace => ({ ...object, kind: "Namespace" });
  try {
    return { namespaces: await client.list(pathOf(namespaces), whole, { once: true }), readFailures };
  } catch (error) {
    readFailures.push(readFailureOf({ type: "resource", resource: "namespaces" }, error));
  }
  try {
    const one = only && (await client.find<Namespace>(pathOf(namespaces, undefined, only), { once: true }));
    return { namespaces: one ? [one] : [], readFailures };
  } catch (error) {
    return { namespaces: [], readFailures: [...readFailures, readFailureOf({ type: "namespace" }, error)] };
  }
}

/** Where to list so as to see all these namespaces: beyond a few, one list of the whole cluster costs less. */
export function placesToList(wanted: (string | undefined)[], most = 10): (string | undefined)[] {
  const places = unique(wanted);
  return places.length > most ? [undefined] : places;
}
