import { goesWithRelease } from "../../detect/kinds/crds.ts";
import { releaseNamespaceOf } from "../../detect/release-namespace.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { isGuardObject } from "../../guard/names.ts";
import { guardsIn, type RenderedGuard } from "../../guard/rendered-guard.ts";
import { parseManifests } from "../../helm/parse-manifests.ts";
import type { StoredRelease } from "../../helm/releases.ts";
import { hasStatus } from "../../kube/api-error.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { pathOf, subscriptions } from "../../kube/paths.ts";
import { hookEvents, type Manifest } from "../../model/manifest.ts";
import { isInCrdsFolder } from "../../model/manifest-source.ts";
import { markOf } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import type { Subscription } from "../../olm/installation.ts";
import { shellWord } from "../../text.ts";

/** What is drained: a Helm release, plain manifests, or an OLM Subscription. */
export interface Target {
  title: string;
  /** Without a release the name is empty, which no mark has. */
  release: Plan["release"];
  stored?: StoredRelease;
  manifests: Manifest[];
  guards: RenderedGuard[];
}

export function releaseTarget(stored: StoredRelease): Target {
  const manifests = parseManifests(stored.text);
  const { name, namespace, status } = stored;
  return {
    title: `release ${name} (${status})`,
    release: { name, namespace },
    stored,
    manifests,
    guards: guardsIn(manifests),
  };
}

export function manifestTarget(text: string, name: string, { namespace }: Cluster): Target {
  const manifests = parseManifests(text);
  if (manifests.length === 0)
    throw new Failure(`${name} holds no Kubernetes objects`, "Give --manifest the YAML that was applied.");
  return {
    title: `the manifests in ${name}`,
    release: { name: "", namespace: releaseNamespaceOf(manifests, namespace) },
    manifests,
    guards: guardsIn(manifests),
  };
}

export async function subscriptionTarget(name: string, { client, namespace }: Cluster): Promise<Target> {
  const live = await client.find<Subscription>(pathOf(subscriptions, namespace, name)).catch((error: unknown) => {
    throw hasStatus(error, 403) ? new Failure(error.message, "Use an identity that may read Subscriptions.") : error;
  });
  const mark = live && markOf("operators.coreos.com", "Subscription", live.metadata);
  if (mark)
    throw new Failure(
      `Subscription ${namespace}/${name} belongs to ${mark}`,
      "Remove it there. For Helm: helm finalizer-guard uninstall RELEASE",
      exitCodes.refused,
    );
  // After a killed run it may be gone. A Subscription is nearly always named after its package.
  const manifest = {
    apiVersion: subscriptions.apiVersion,
    kind: "Subscription",
    metadata: { name, namespace },
    spec: { name: live?.spec?.name ?? name },
  };
  return { title: `Subscription ${name}`, release: { name: "", namespace }, manifests: [manifest], guards: [] };
}

/** What Helm deletes. */
export function goingObjects({ manifests, stored }: Target): Manifest[] {
  return stored ? manifests.filter(goesWithRelease) : [];
}

/** Objects that are the target's although they bear no mark. Helm marks all but its hooks. */
export function unmarkedObjects({ manifests, stored }: Target): Manifest[] {
  return manifests.filter(
    (manifest) => !isGuardObject(manifest) && !isInCrdsFolder(manifest) && (!stored || hookEvents(manifest).length > 0),
  );
}

export function noSuchRelease(name: string, { context, namespace }: Cluster): Failure {
  return new Failure(
    `there is no release ${name} in namespace ${namespace} of context ${context}`,
    `Check -n and --kube-context. For what an earlier uninstall left stuck: helm finalizer-guard doctor -n ${shellWord(namespace)}`,
  );
}
