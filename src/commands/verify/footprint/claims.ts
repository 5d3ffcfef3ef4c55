import { holderKindOf, type Item } from "../../../model/item.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../../model/manifest.ts";

/** An object that a run creates by name. The namespace counts only if its kind turns out to have one. */
export interface Claim {
  group: string;
  kind: string;
  name: string;
  namespace: string;
}

export function claimOf(manifest: Manifest, releaseNamespace: string): Claim {
  const { name, namespace = releaseNamespace } = manifest.metadata;
  return { group: groupOf(manifest), kind: manifest.kind, name, namespace };
}

export function isClaimed(item: Item, claims: Claim[]): boolean {
  return claims.some(
    ({ group, kind, name, namespace }) =>
      name === item.name &&
      kind === item.kind &&
      group === groupOf(item) &&
      (item.namespace ?? namespace) === namespace,
  );
}

export function manifestOf(item: Item, manifests: Manifest[], releaseNamespace: string): Manifest | undefined {
  return manifests.find((manifest) => isClaimed(item, [claimOf(manifest, releaseNamespace)]));
}

export function isOwnCrd(item: Item, crds: string[]): boolean {
  return (
    holderKindOf(item) === "crd" && (crds.includes(item.name) || crds.includes(`*.${splitResource(item.name).group}`))
  );
}
