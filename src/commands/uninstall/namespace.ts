import { describeOwner, describeReadFailures, firstLines } from "../../diagnose/messages.ts";
import { awaitNamespace, type TerminatingNamespace } from "../../diagnose/namespace-wait.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { listReleases } from "../../helm/releases.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { remove } from "../../kube/removal.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { displayName, nameOf, splitResource } from "../../model/kube-object.ts";
import { helmRelease, keepPolicyOf, type Owner, ownerOf, sameOwner } from "../../model/owner.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { isSubscription } from "../../olm/resources.ts";

export async function isTerminating(client: Client, name: string): Promise<boolean> {
  const found = await tolerate(client.find(pathOf(namespaces, undefined, name), { once: true }), 403);
  return found?.metadata.deletionTimestamp !== undefined;
}

/** Why an object may not go with the namespace. */
type Claim = { type: "kept" | "other-operator" } | { type: "other-deployer"; owner: Owner };

function describeClaim(claim: Claim): string {
  if (claim.type === "other-deployer") return `belongs to ${describeOwner(claim.owner)}`;
  return claim.type === "kept" ? "is marked to keep" : "is another operator";
}

/** Refuses unless all that is in the namespace may go with these releases, or with this Subscription. */
export async function requireDisposable(
  client: Client,
  namespace: string,
  releases: ReleaseName[],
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
  const ours = releases.map(helmRelease);
  const isOurs = (owner: Owner): boolean => ours.some((release) => sameOwner(release, owner));
  const others = (await listReleases(namespace)).filter(({ name }) => !isOurs(helmRelease({ name, namespace })));
  if (others.length > 0) refuse(`it holds another release: ${others.map(({ name }) => name).join(", ")}`);

  const claimOn = ({ kind, object }: ListedObject): Claim | undefined => {
    const { metadata } = object;
    const owner = ownerOf(splitResource(kind.resource).group, kind.kind, metadata);
    if (keepPolicyOf(metadata)) return { type: "kept" };
    if (owner) return isOurs(owner) || metadata.ownerReferences?.length ? undefined : { type: "other-deployer", owner };
    return isSubscription(object) && metadata.name !== subscription ? { type: "other-operator" } : undefined;
  };
  const { kinds, readFailures } = await allKinds(client);
  const inside = await scan(client, kinds, namespace, (listed) => claimOn(listed) !== undefined);
  const itself = await client.find(pathOf(namespaces, undefined, namespace));
  const claimed = [
    ...inside.found,
    ...kinds.flatMap((kind) => (kind.resource === "namespaces" && itself ? [{ kind, object: itself }] : [])),
  ].filter(claimOn);
  if (claimed.length > 0)
    refuse(
      firstLines(
        claimed,
        (listed) => `${displayName(nameOf(listed.object))} ${describeClaim(claimOn(listed) as Claim)}`,
      ).join("; "),
    );
  // The namespace controller could not empty it either.
  const unseen = [...readFailures, ...inside.readFailures];
  if (unseen.length > 0) refuse(describeReadFailures(unseen).join("; "));
}

/** Returns it if it is still there after the timeout, or nothing once it is gone. */
export async function deleteNamespace(
  { client, signal }: Cluster,
  name: string,
  timeoutSeconds: number,
): Promise<TerminatingNamespace | undefined> {
  const deadline = Date.now() + timeoutSeconds * 1000;
  const path = pathOf(namespaces, undefined, name);
  const seen = await client.find(path);
  if (!seen) return undefined;
  if (!seen.metadata.deletionTimestamp) await remove(client, path, seen.metadata.uid);
  return awaitNamespace(client, seen.metadata, deadline, signal);
}
