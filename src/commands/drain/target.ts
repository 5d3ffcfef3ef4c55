import { goesWithRelease, recordingOf } from "../../detect/kinds/crds.ts";
import { releaseNamespaceOf } from "../../detect/release-namespace.ts";
import { Failure } from "../../failure.ts";
import { guardsIn, type RenderedGuard } from "../../guard/rendered-guard.ts";
import { choiceFiles } from "../../guard/stored-choices.ts";
import { parseManifests } from "../../helm/parse-manifests.ts";
import { displacedRecords } from "../../helm/records.ts";
import { type ReleaseState, readRelease, type StoredRelease } from "../../helm/releases.ts";
import type { Client } from "../../kube/client.ts";
import { nameOf } from "../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../model/manifest.ts";
import { ownerOf, sameOwner, viaOf } from "../../model/owner.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { type ReleaseRecord, recordKey } from "../../model/record.ts";
import { readLoneSubscription } from "../../olm/lone-subscription.ts";
import { pluginCommand } from "../../printed-commands.ts";

/** What the user named. `namespace` is that of its objects which name none; `storedIn` that of a record which lies elsewhere. */
export type TargetName =
  | { type: "release"; name: string; namespace: string; status: string; storedIn?: string }
  | { type: "subscription"; name: string; namespace: string }
  | { type: "manifests"; input: string; namespace: string }
  /** What other operators finalize in a namespace that is to be deleted. */
  | { type: "namespace"; namespace: string };

/** What a plan is made from. No later step needs it. */
export interface Target {
  name: TargetName;
  /** As its objects' annotations name it. Without a release the name is empty, which no owner has. */
  release: ReleaseName;
  stored?: StoredRelease;
  manifests: Manifest[];
  guards: RenderedGuard[];
  /** When it came, in milliseconds since the epoch. */
  since?: number;
}

/** The release whose record lies in that namespace, or else the one that is installed there. Nothing if there is none. */
export async function readTarget(client: Client, release: ReleaseName): Promise<Target | undefined> {
  const beside = await readRelease(release, choiceFiles);
  if (beside) return releaseTarget(beside);
  const named = await displacedRecords(client, ({ name }) => name === release.name);
  const record = onlyRecordOf(release, named);
  const stored = record && (await readRelease(record, choiceFiles));
  return stored && releaseTarget(stored);
}

/** Of records with the release's name, that which was installed in its namespace. A kept history gives way to a living one. */
export function onlyRecordOf(
  { name, namespace }: ReleaseName,
  named: (ReleaseName & ReleaseState)[],
): ReleaseName | undefined {
  const all = named.filter(({ targetNamespace }) => targetNamespace === namespace);
  const living = all.filter(({ status }) => status !== "uninstalled");
  const places = (living.length > 0 ? living : all).map((record) => record.namespace);
  if (places.length > 1)
    throw new Failure(
      `release ${name} of namespace ${namespace} is stored by Helm in the namespaces ${places.join(" and ")}`,
      "Name the one that you mean with -n.",
    );
  return places[0] ? { name, namespace: places[0] } : undefined;
}

export function releaseTarget(stored: StoredRelease): Target {
  const from = (text: string, inCrdsFolder: boolean): Manifest[] =>
    parseManifests(text).map((manifest) => ({ ...manifest, inCrdsFolder }));
  const manifests = [...from(stored.text, false), ...from(stored.crds, true)];
  const { name, namespace, status, targetNamespace, firstDeployed } = stored;
  return {
    name: {
      type: "release",
      name,
      namespace: targetNamespace,
      status,
      storedIn: namespace === targetNamespace ? undefined : namespace,
    },
    release: { name, namespace: targetNamespace },
    stored,
    manifests,
    guards: guardsIn(manifests),
    since: firstDeployed,
  };
}

export function manifestTarget(text: string, input: string, defaultNamespace: string): Target {
  const manifests = parseManifests(text);
  if (manifests.length === 0)
    throw new Failure(`${input} holds no Kubernetes objects`, "Give --manifest the YAML that was applied.");
  const namespace = releaseNamespaceOf(manifests, defaultNamespace);
  return {
    name: { type: "manifests", input, namespace },
    release: { name: "", namespace },
    manifests,
    guards: guardsIn(manifests),
  };
}

export async function subscriptionTarget(client: Client, name: string, namespace: string): Promise<Target> {
  const subscription = await readLoneSubscription(client, name, namespace);
  return {
    name: { type: "subscription", name, namespace },
    release: { name: "", namespace },
    manifests: [subscription],
    guards: [],
    since: Date.parse(subscription.metadata.creationTimestamp ?? "") || undefined,
  };
}

/** What Helm deletes. */
export function goingObjects({ manifests, stored }: Target): Manifest[] {
  return stored ? manifests.filter(goesWithRelease) : [];
}

export function recordOf({ manifests, name, release }: Target): ReleaseRecord {
  const record: ReleaseRecord = {
    source: name.type === "manifests" ? "manifests" : "helm",
    deleted: [],
    kept: [],
    hook: [],
    via: labelledFor(release, manifests.filter(goesWithRelease)),
  };
  for (const manifest of manifests) {
    const object = { ...nameOf(manifest), namespace: manifest.metadata.namespace ?? release.namespace };
    const as = recordingOf(manifest);
    if (as) record[as].push(recordKey(groupOf(manifest), object));
  }
  return record;
}

/** Flux labels all of a release's objects. A chart may give some the labels of any HelmRelease. */
function labelledFor(release: ReleaseName, manifests: Manifest[]): ReleaseName | undefined {
  const owners = manifests.map((manifest) => ownerOf(groupOf(manifest), manifest.kind, manifest.metadata));
  return owners.every((owner) => sameOwner(owner, owners[0])) ? viaOf(release, owners) : undefined;
}

export function noSuchRelease({ name, namespace }: ReleaseName, context: string): Failure {
  return new Failure(
    `there is no release ${name} in namespace ${namespace} of context ${context}`,
    `Check -n and --kube-context; under Flux, try the namespace of its HelmRelease. For what an earlier uninstall left stuck: ${pluginCommand("doctor", "-n", namespace)}`,
  );
}
