import { goesWithRelease, recordingOf } from "../../detect/kinds/crds.ts";
import { releaseNamespaceOf } from "../../detect/release-namespace.ts";
import { Failure } from "../../failure.ts";
import { guardsIn, type RenderedGuard } from "../../guard/rendered-guard.ts";
import { choiceFiles } from "../../guard/stored-choices.ts";
import { parseManifests } from "../../helm/parse-manifests.ts";
import { readRelease, type StoredRelease } from "../../helm/releases.ts";
import type { Client } from "../../kube/client.ts";
import { nameOf } from "../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../model/manifest.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { type ReleaseRecord, recordKey } from "../../model/record.ts";
import { readLoneSubscription } from "../../olm/lone-subscription.ts";
import { shellWord } from "../../text.ts";

/** What the user named. `namespace` is that of its objects which name none. */
export type TargetName =
  | { type: "release"; name: string; namespace: string; status: string }
  | { type: "subscription"; name: string; namespace: string }
  | { type: "manifests"; input: string; namespace: string };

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

/** Nothing if there is no such release. */
export async function readTarget(release: ReleaseName): Promise<Target | undefined> {
  const stored = await readRelease(release, choiceFiles);
  return stored && releaseTarget(stored);
}

export function releaseTarget(stored: StoredRelease): Target {
  const from = (text: string, inCrdsFolder: boolean): Manifest[] =>
    parseManifests(text).map((manifest) => ({ ...manifest, inCrdsFolder }));
  const manifests = [...from(stored.text, false), ...from(stored.crds, true)];
  const { name, namespace, status, targetNamespace, firstDeployed } = stored;
  return {
    name: { type: "release", name, namespace, status },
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
  };
  for (const manifest of manifests) {
    const object = { ...nameOf(manifest), namespace: manifest.metadata.namespace ?? release.namespace };
    const as = recordingOf(manifest);
    if (as) record[as].push(recordKey(groupOf(manifest), object));
  }
  return record;
}

export function noSuchRelease({ name, namespace }: ReleaseName, context: string): Failure {
  return new Failure(
    `there is no release ${name} in namespace ${namespace} of context ${context}`,
    `Check -n and --kube-context. For what an earlier uninstall left stuck: helm finalizer-guard doctor -n ${shellWord(namespace)}`,
  );
}
