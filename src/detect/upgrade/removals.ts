import { groupOf, type Manifest } from "../../model/manifest.ts";
import { resourcePolicy } from "../../model/owner.ts";
import { recordKey } from "../../model/record.ts";
import { crdsIn, recordingOf } from "../kinds/crds.ts";

/** What an upgrade compares: all that templates render, apart from hooks. */
export function inManifest(manifests: Manifest[]): Manifest[] {
  return manifests.filter((manifest) => ["deleted", "kept"].includes(recordingOf(manifest) ?? ""));
}

/** The objects that the new manifest lacks. Helm deletes each, unless `survivesUpgrade`. */
export function removalsOf(before: Manifest[], after: Manifest[], releaseNamespace: string): Manifest[] {
  const clusterScoped = crdsIn([...before, ...after]).filter(({ namespaced }) => !namespaced);
  const keyOf = (manifest: Manifest): string => {
    const { kind, metadata } = manifest;
    const group = groupOf(manifest);
    // Helm ignores the namespace that a chart gives such an object.
    const global =
      /^(CustomResourceDefinition|ClusterRole(Binding)?|Namespace|ClusterExtension)$/.test(kind) ||
      clusterScoped.some((crd) => crd.kind === kind && crd.group === group);
    return recordKey(group, {
      kind,
      name: metadata.name,
      namespace: global ? "" : (metadata.namespace ?? releaseNamespace),
    });
  };
  const staying = new Set(inManifest(after).map(keyOf));
  return inManifest(before).filter((manifest) => !staying.has(keyOf(manifest)));
}

/** Unlike an uninstall, an upgrade goes by the live object, and by this one value. */
export function survivesUpgrade({ metadata }: Manifest): boolean {
  return metadata.annotations?.[resourcePolicy] === "keep";
}
