import { mapParallel, unique } from "../../../collections.ts";
import { awaitNamespace, type TerminatingNamespace } from "../../../diagnose/namespace-wait.ts";
import { tolerate } from "../../../kube/api-error.ts";
import type { Backup } from "../../../kube/backup.ts";
import type { Client } from "../../../kube/client.ts";
import type { Cluster } from "../../../kube/cluster.ts";
import { Discovery } from "../../../kube/discovery.ts";
import { namespaces, pathOf } from "../../../kube/paths.ts";
import { remove } from "../../../kube/removal.ts";
import type { KubeObject } from "../../../model/kube-object.ts";
import type { LeftoverSearch } from "../leftover-search.ts";
import { type NamespaceToDelete, requireDisposable } from "./disposable.ts";

/** Looks again, saves what is left of the drained kinds, and deletes it. `removed` are the releases that have gone. */
export async function removeNamespace(
  cluster: Cluster,
  doomed: NamespaceToDelete,
  removed: LeftoverSearch[],
  { backup, timeoutSeconds }: { backup: Backup | undefined; timeoutSeconds: number },
): Promise<TerminatingNamespace | undefined> {
  await requireDisposable(cluster.client, doomed, removed);
  backup?.add(await objectsIn(cluster.client, doomed.name, removed));
  return deleteNamespace(cluster, doomed, timeoutSeconds);
}

/** What is left of the operators' kinds in a namespace, in full. */
async function objectsIn(client: Client, namespace: string, searches: LeftoverSearch[]): Promise<KubeObject[]> {
  const discovery = new Discovery();
  const resources = unique(searches.flatMap(({ plan }) => plan.kinds.map(({ resource }) => resource)));
  const lists = await mapParallel(resources, 4, async (resource) => {
    const kind = await discovery.resolve(client, resource);
    const list = kind?.namespaced ? client.list(pathOf(kind, namespace), (object: KubeObject) => object) : undefined;
    return (list && (await tolerate(list, 404))) ?? [];
  });
  return lists.flat().filter(({ metadata }) => !metadata.ownerReferences?.length);
}

/** Returns it if it is still there after the timeout, or nothing once it is gone. */
export async function deleteNamespace(
  { client, signal }: Cluster,
  { name, uid }: Pick<NamespaceToDelete, "name" | "uid">,
  timeoutSeconds: number,
): Promise<TerminatingNamespace | undefined> {
  const deadline = Date.now() + timeoutSeconds * 1000;
  const path = pathOf(namespaces, undefined, name);
  const seen = await client.find(path);
  if (!seen || seen.metadata.uid !== uid) return undefined;
  if (!seen.metadata.deletionTimestamp) await remove(client, path, uid);
  return awaitNamespace(client, seen.metadata, deadline, signal);
}
