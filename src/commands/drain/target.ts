import { goesWithRelease } from "../../detect/kinds/crds.ts";
import { releaseNamespaceOf } from "../../detect/release-namespace.ts";
import { Failure } from "../../failure.ts";
import { isGuardObject } from "../../guard/names.ts";
import { guardsIn, type RenderedGuard } from "../../guard/rendered-guard.ts";
import { parseManifests } from "../../helm/parse-manifests.ts";
import type { StoredRelease } from "../../helm/releases.ts";
import type { Client } from "../../kube/client.ts";
import { hookEvents, type Manifest } from "../../model/manifest.ts";
import { isInCrdsFolder } from "../../model/manifest-source.ts";
import type { ReleaseName } from "../../model/plan.ts";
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
  /** Without a release the name is empty, which no owner has. */
  release: ReleaseName;
  stored?: StoredRelease;
  manifests: Manifest[];
  guards: RenderedGuard[];
}

export function releaseTarget(stored: StoredRelease): Target {
  const manifests = parseManifests(stored.text);
  const { name, namespace, status } = stored;
  return {
    name: { type: "release", name, namespace, status },
    release: { name, namespace },
    stored,
    manifests,
    guards: guardsIn(manifests),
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
  return {
    name: { type: "subscription", name, namespace },
    release: { name: "", namespace },
    manifests: [await readLoneSubscription(client, name, namespace)],
    guards: [],
  };
}

/** What Helm deletes. */
export function goingObjects({ manifests, stored }: Target): Manifest[] {
  return stored ? manifests.filter(goesWithRelease) : [];
}

/** Objects that are the target's although they have no ownership metadata. Helm gives that to all but its hooks. */
export function unannotatedObjects({ manifests, stored }: Target): Manifest[] {
  return manifests.filter(
    (manifest) => !isGuardObject(manifest) && !isInCrdsFolder(manifest) && (!stored || hookEvents(manifest).length > 0),
  );
}

export function noSuchRelease({ name, namespace }: ReleaseName, context: string): Failure {
  return new Failure(
    `there is no release ${name} in namespace ${namespace} of context ${context}`,
    `Check -n and --kube-context. For what an earlier uninstall left stuck: helm finalizer-guard doctor -n ${shellWord(namespace)}`,
  );
}
