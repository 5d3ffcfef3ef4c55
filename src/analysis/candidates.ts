import { hookEvents, isKind, listOf, type Manifest, podSpecOf } from "./manifests.ts";
import { allows, type Grant, grantsOf } from "./rbac.ts";

/** A workload that may be an operator. */
export interface Candidate {
  manifest: Manifest;
  grants: Grant[];
  /** Its name, component, containers and images, in lower case. */
  identity: string;
}

/** How much a workload may do with a kind. Only a controller has reason to write a status. */
export const holds = { none: 0, watches: 1, updates: 2, reconciles: 3 } as const;

export function isWorkload(manifest: Manifest): boolean {
  return isKind(manifest, "apps", "Deployment", "StatefulSet", "DaemonSet");
}

export function candidatesIn(manifests: Manifest[], home: string): Candidate[] {
  return manifests
    .filter((manifest) => isWorkload(manifest) && hookEvents(manifest).length === 0)
    .map((manifest) => {
      const { name, labels = {} } = manifest.metadata;
      const containers = listOf(podSpecOf(manifest).containers).flatMap((container) => [
        container.name,
        container.image,
      ]);
      const words = [name, labels["app.kubernetes.io/name"], labels["helm.sh/chart"], ...containers];
      return {
        manifest,
        grants: grantsOf(manifest, manifests, home),
        identity: words.filter(Boolean).join(" ").toLowerCase(),
      };
    });
}

export function holdOn(grants: Grant[], resource: string): number {
  if (!allows(grants, resource, "watch", "list")) return holds.none;
  if (["status", "finalizers"].some((part) => allows(grants, `${resource}/${part}`, "update", "patch")))
    return holds.reconciles;
  return allows(grants, resource, "update", "patch") ? holds.updates : holds.watches;
}
