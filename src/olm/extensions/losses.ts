import type { FoundOperator } from "../../detect/inventory.ts";
import type { Places } from "../../detect/upgrade/losses.ts";
import { inManifest } from "../../detect/upgrade/removals.ts";
import type { Manifest } from "../../model/manifest.ts";
import { isClusterExtension } from "./resources.ts";
import { standInFor } from "./stand-ins.ts";

/** An extension that an upgrade deletes, or whose operator it turns away from namespaces that it watched. */
export interface LostExtension {
  operator: FoundOperator;
  removed: boolean;
  before: Places;
  after: Places;
}

/** By the manifests alone. `removed` is what Helm deletes of `before`. */
export function lostExtensions(
  before: Manifest[],
  after: Manifest[],
  removed: Manifest[],
  releaseNamespace: string,
): LostExtension[] {
  const standIns = (manifests: Manifest[]): FoundOperator[] =>
    inManifest(manifests)
      .filter(isClusterExtension)
      .map((manifest) => standInFor(manifest, manifest.metadata.name, releaseNamespace));
  const placesOf = ({ reach }: FoundOperator): Places =>
    reach.type === "watch-setting" ? reach.namespaces : "everywhere";
  const successors = standIns(after);
  return standIns(before).flatMap((operator): LostExtension[] => {
    const watched = placesOf(operator);
    if (removed.includes(operator.manifest)) return [{ operator, removed: true, before: watched, after: [] }];
    const now = placesOf(successors.find(({ name }) => name === operator.name) ?? operator);
    const narrower = now !== "everywhere" && (watched === "everywhere" || watched.some((one) => !now.includes(one)));
    return narrower ? [{ operator, removed: false, before: watched, after: now }] : [];
  });
}
