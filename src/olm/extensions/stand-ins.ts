import type { FoundOperator } from "../../detect/inventory.ts";
import { goesWithRelease } from "../../detect/kinds/crds.ts";
import type { Manifest } from "../../model/manifest.ts";
import { type ClusterExtension, extensionKind, isClusterExtension, watchNamespaceOf } from "./resources.ts";

/** OLM installs the operator and its CRDs, so its ClusterExtension stands in for it. One that Helm keeps takes nothing. */
export function extensionOperators(manifests: Manifest[], releaseNamespace: string): FoundOperator[] {
  return manifests
    .filter((manifest) => isClusterExtension(manifest) && goesWithRelease(manifest))
    .map((manifest, index) => standInFor(manifest, `extension-${index + 1}`, releaseNamespace));
}

/** Its namespace is the one in which OLM runs the operator. */
export function standInFor(manifest: Manifest, id: string, releaseNamespace: string): FoundOperator {
  const extension = manifest as ClusterExtension;
  const { metadata, spec } = extension;
  const watched = watchNamespaceOf(extension);
  return {
    id,
    kind: extensionKind,
    name: metadata.name,
    namespace: String(spec?.namespace ?? releaseNamespace),
    package: String(spec?.source?.catalog?.packageName ?? metadata.name),
    watch: watched ? "namespace" : "cluster",
    basis: { type: "package" },
    reach: watched ? { type: "watch-setting", namespaces: [watched] } : { type: "cluster-role-binding" },
    manifest,
    grants: [],
  };
}
