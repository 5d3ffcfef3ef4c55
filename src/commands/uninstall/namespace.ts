import { awaitNamespace } from "../../diagnose/namespace-wait.ts";
import { firstLines } from "../../drain/messages.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { listReleases } from "../../helm/releases.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { namespaces, pathOf, subscriptions } from "../../kube/paths.ts";
import { describeReadFailures } from "../../kube/read-failure.ts";
import { remove } from "../../kube/removal.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { displayName, nameOf, splitResource } from "../../model/kube-object.ts";
import { keepOf, markOf, releaseMark } from "../../model/owner.ts";

export async function isTerminating(client: Client, name: string): Promise<boolean> {
  const found = await tolerate(client.find(pathOf(namespaces, undefined, name), { once: true }), 403);
  return found?.metadata.deletionTimestamp !== undefined;
}

/** Refuses unless all that is in the namespace may go with these releases, or with this Subscription. */
export async function requireDisposable(
  { client, namespace }: Cluster,
  releases: string[],
  subscription?: string,
): Promise<void> {
  const refuse = (cause: string): never => {
    throw new Failure(
      `refusing to delete namespace ${namespace}: ${cause}`,
      "Nothing was deleted. Leave --delete-namespace out, or move that elsewhere first.",
      exitCodes.refused,
    );
  };
  if (/^(default$|kube-|openshift(-|$))/.test(namespace)) refuse("it is the cluster's own");
  const others = (await listReleases(namespace)).map(({ name }) => name).filter((name) => !releases.includes(name));
  if (others.length > 0) refuse(`it holds another release: ${others.join(", ")}`);

  const ours = releases.map((name) => releaseMark({ name, namespace }));
  const claimOn = ({ kind, object: { metadata } }: ListedObject): string | undefined => {
    const mark = markOf(splitResource(kind.resource).group, kind.kind, metadata);
    if (keepOf(metadata)) return "is marked to keep";
    if (mark) return ours.includes(mark) || metadata.ownerReferences?.length ? undefined : `belongs to ${mark}`;
    return kind.apiVersion === subscriptions.apiVersion &&
      kind.kind === "Subscription" &&
      metadata.name !== subscription
      ? "is another operator"
      : undefined;
  };
  const { kinds, readFailures } = await allKinds(client);
  const inside = await scan(client, kinds, namespace, (listed) => claimOn(listed) !== undefined);
  const itself = await client.find(pathOf(namespaces, undefined, namespace));
  const claimed = [
    ...inside.found,
    ...kinds.flatMap((kind) => (kind.resource === "namespaces" && itself ? [{ kind, object: itself }] : [])),
  ].filter(claimOn);
  if (claimed.length > 0)
    refuse(firstLines(claimed, (listed) => `${displayName(nameOf(listed.object))} ${claimOn(listed)}`).join("; "));
  // The namespace controller could not empty it either.
  const unseen = describeReadFailures([...readFailures, ...inside.readFailures]);
  if (unseen.length > 0) refuse(unseen.join("; "));
}

/** Returns why it is still there at the deadline, or nothing once it is gone. */
export async function deleteNamespace({ client, namespace, signal }: Cluster, deadline: number): Promise<string[]> {
  const path = pathOf(namespaces, undefined, namespace);
  const seen = await client.find(path);
  if (!seen) return [];
  if (!seen.metadata.deletionTimestamp) await remove(client, path, seen.metadata.uid);
  return awaitNamespace(client, seen.metadata, deadline, signal);
}
