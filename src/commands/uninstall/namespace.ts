import { mapParallel, unique } from "../../collections.ts";
import { describeOwner, describeReadFailures, firstLines } from "../../diagnose/messages.ts";
import { awaitNamespace, type TerminatingNamespace } from "../../diagnose/namespace-wait.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { instanceLabel, isGuardObject } from "../../guard/names.ts";
import { listReleases } from "../../helm/releases.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { Discovery } from "../../kube/discovery.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { remove } from "../../kube/removal.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { displayName, type KubeObject, nameOf, splitResource } from "../../model/kube-object.ts";
import {
  helmRelease,
  isHookObject,
  isSomeoneElse,
  keepPolicyOf,
  type Owner,
  ownerOf,
  sameOwner,
} from "../../model/owner.ts";
import { type ReleaseRecord, recordedAs } from "../../model/record.ts";
import { isSubscription } from "../../olm/resources.ts";
import { recordOf, type Target } from "../drain/target.ts";
import { type LeftoverSearch, strandedBy } from "./leftover-search.ts";

export type ClosedState = "terminating" | "deleted";

/** Why nothing can be created in a namespace. One that may not be read counts as open. */
export async function closedState(client: Client, name: string): Promise<ClosedState | undefined> {
  const state = client.find(pathOf(namespaces, undefined, name), { once: true }).then((found) => {
    if (!found) return "deleted";
    return found.metadata.deletionTimestamp ? "terminating" : undefined;
  });
  return tolerate(state, 403);
}

export async function isTerminating(client: Client, name: string): Promise<boolean> {
  return (await closedState(client, name)) === "terminating";
}

/** The namespace of `--delete-namespace`, as it was when the run began. */
export interface NamespaceToDelete {
  name: string;
  uid?: string;
  /** What goes with it. */
  targets: Target[];
  /** Of the targets that are gone already. */
  earlier: LeftoverSearch[];
}

/** Why an object may not go with the namespace. */
type Claim =
  { type: "kept" | "other-operator" | "others-hook" | "would-hang" } | { type: "other-deployer"; owner: Owner };

function describeClaim(claim: Claim): string {
  if (claim.type === "other-deployer") return `belongs to ${describeOwner(claim.owner)}`;
  return {
    kept: "is marked to keep",
    "other-operator": "is another operator",
    "others-hook": "was made by a hook of another release",
    "would-hang": "has a finalizer that no operator is left to run",
  }[claim.type];
}

function claimOn({ kind, object }: ListedObject, targets: Target[], records: ReleaseRecord[]): Claim | undefined {
  const { metadata } = object;
  const { group } = splitResource(kind.resource);
  const owner = ownerOf(group, kind.kind, metadata);
  const isOurs = targets.some(({ release }) => sameOwner(helmRelease(release), owner));
  const recorded = records.map((record) => recordedAs(record, group, nameOf(object))).find(Boolean);
  if (keepPolicyOf(metadata) || recorded === "kept") return { type: "kept" };
  if (isOurs || (recorded && owner?.deployer !== "helm") || metadata.ownerReferences?.length) return undefined;
  if (owner && targets.every(({ release }, index) => isSomeoneElse(owner, helmRelease(release, records[index]?.via))))
    return { type: "other-deployer", owner };
  // The hooks of earlier revisions are in no record, so here a label has to do.
  const instance = metadata.labels?.[instanceLabel] ?? metadata.labels?.release;
  if (
    isHookObject(metadata) &&
    !isGuardObject(object) &&
    instance &&
    !targets.some(({ release }) => release.name === instance)
  )
    return { type: "others-hook" };
  return isSubscription(object) ? { type: "other-operator" } : undefined;
}

/**
 * Refuses unless all that is in the namespace may go with its targets. With `removed` they are gone: then no release may
 * be left, and nothing that bears their operators' finalizers.
 */
export async function requireDisposable(
  client: Client,
  { name: namespace, uid, targets }: NamespaceToDelete,
  removed?: LeftoverSearch[],
): Promise<void> {
  const refuse = (cause: string): never => {
    throw new Failure(
      `refusing to delete namespace ${namespace}: ${cause}`,
      `${removed ? "The namespace stays" : "Nothing was deleted"}. Leave --delete-namespace out, or move that elsewhere first.`,
      exitCodes.refused,
    );
  };
  if (/^(default$|kube-|openshift(-|$))/.test(namespace)) refuse("it is the cluster's own");
  const elsewhere = targets.find(({ release }) => release.namespace !== namespace)?.release;
  if (elsewhere) refuse(`it holds only the record of ${elsewhere.name}, which is installed in ${elsewhere.namespace}`);
  const itself = await client.find(pathOf(namespaces, undefined, namespace));
  if (!itself) return;
  if (itself.metadata.uid !== uid) refuse("it has been made anew since this run began");
  const others = (await listReleases(namespace)).filter(
    ({ name }) => removed || !targets.some(({ release }) => release.name === name),
  );
  if (others.length > 0) refuse(`it holds another release: ${others.map(({ name }) => name).join(", ")}`);

  const records = targets.map(recordOf);
  // If it is being deleted already, there is only the wait left.
  const stranded = await mapParallel(itself.metadata.deletionTimestamp ? [] : (removed ?? []), 1, (search) =>
    strandedBy(client, search),
  );
  const claim = (listed: ListedObject): Claim | undefined =>
    claimOn(listed, targets, records) ?? (stranded.some((test) => test(listed)) ? { type: "would-hang" } : undefined);
  const { kinds, readFailures } = await allKinds(client);
  const inside = await scan(client, kinds, namespace, (listed) => claim(listed) !== undefined);
  const claimed = [
    ...inside.found,
    ...kinds.flatMap((kind) => (kind.resource === "namespaces" ? [{ kind, object: itself }] : [])),
  ].filter(claim);
  const describe = (listed: ListedObject): string =>
    `${displayName(nameOf(listed.object))} ${describeClaim(claim(listed) as Claim)}`;
  if (claimed.length > 0) refuse(firstLines(claimed, describe).join("; "));
  // The namespace controller could not empty it either.
  const unseen = [...readFailures, ...inside.readFailures];
  if (unseen.length > 0) refuse(describeReadFailures(unseen).join("; "));
}

/** What is left of the operators' kinds in a namespace, in full. */
export async function objectsIn(client: Client, namespace: string, searches: LeftoverSearch[]): Promise<KubeObject[]> {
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
