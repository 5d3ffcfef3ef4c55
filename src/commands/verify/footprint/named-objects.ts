import { holderKindOf, type Item } from "../../../model/item.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../../model/manifest.ts";

/** An object that a run creates by name. The namespace counts only if its kind turns out to have one. */
export interface NamedObject {
  group: string;
  kind: string;
  name: string;
  namespace: string;
}

export function namedObjectOf(manifest: Manifest, releaseNamespace: string): NamedObject {
  const { name, namespace = releaseNamespace } = manifest.metadata;
  return { group: groupOf(manifest), kind: manifest.kind, name, namespace };
}

export function isAmong(item: Item, named: NamedObject[]): boolean {
  return named.some(
    ({ group, kind, name, namespace }) =>
      name === item.name &&
      kind === item.kind &&
      group === groupOf(item) &&
      (item.namespace ?? namespace) === namespace,
  );
}

export function manifestOf(item: Item, manifests: Manifest[], releaseNamespace: string): Manifest | undefined {
  return manifests.find((manifest) => isAmong(item, [namedObjectOf(manifest, releaseNamespace)]));
}

export function isOwnCrd(item: Item, crds: string[]): boolean {
  return (
    holderKindOf(item) === "crd" && (crds.includes(item.name) || crds.includes(`*.${splitResource(item.name).group}`))
  );
}
