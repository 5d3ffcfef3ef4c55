import type { FoundOperator } from "../detect/inventory.ts";
import { goesWithRelease } from "../detect/kinds/crds.ts";
import { isKind, listOf, type Manifest } from "../model/manifest.ts";
import { isSubscription, olmGroup } from "./resources.ts";

/** OLM installs the operator and its CRDs, so its Subscription stands in for it. */
export function subscribedOperators(manifests: Manifest[], releaseNamespace: string): FoundOperator[] {
  return manifests
    .filter((manifest) => isSubscription(manifest) && goesWithRelease(manifest))
    .map((manifest, index) => {
      const namespace = manifest.metadata.namespace ?? releaseNamespace;
      const group = manifests.find(
        (other) =>
          isKind(other, olmGroup, "OperatorGroup") && (other.metadata.namespace ?? releaseNamespace) === namespace,
      );
      const { targetNamespaces, selector } = (group?.spec ?? {}) as { targetNamespaces?: string[]; selector?: unknown };
      const confined = listOf(targetNamespaces).length > 0 || Boolean(selector);
      return {
        id: `subscription-${index + 1}`,
        kind: "Subscription",
        name: manifest.metadata.name,
        namespace,
        package: String((manifest.spec as { name?: string } | undefined)?.name ?? manifest.metadata.name),
        watch: confined ? "namespace" : "cluster",
        basis: { type: "package" },
        reach: { type: "package-targets", known: Boolean(group), confined },
        manifest,
        grants: [],
      };
    });
}
