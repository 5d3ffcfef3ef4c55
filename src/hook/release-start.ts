import type { KubeObject } from "../model/kube-object.ts";
import { annotatedRelease } from "../model/owner.ts";

/** A ConfigMap in the release's manifest, which Kubernetes dates. `since` is `install` or `upgrade`, whichever brought it, or a later date. */
export type StartMarker = KubeObject & { data?: { since?: string } };

const createdAt = ({ metadata }: KubeObject): number => Date.parse(metadata.creationTimestamp ?? "");

/**
 * When the release began. The hook reads no Secret, and so not Helm's record. Unless the time is `exact`, an object
 * from before it may still be younger than the release.
 */
export function releaseStart(
  marker: StartMarker | undefined,
  operators: KubeObject[],
  installing: boolean,
  now: number,
): { since?: number; exact: boolean } {
  // Argo CD renders every sync as an install.
  if (operators.some(({ metadata }) => !annotatedRelease(metadata))) return { exact: true };
  const stated = Date.parse(marker?.data?.since ?? "");
  if (stated) return { since: stated, exact: true };
  const marked = marker ? createdAt(marker) : now;
  if (marker && (installing || marker?.data?.since === "install"))
    // A rollback makes the marker again if the guard was off in between.
    return { since: marked, exact: installing || operators.every((operator) => createdAt(operator) >= marked) };
  // The guard came with an upgrade, or its marker cannot be read. Then the release is as old as the workloads that Helm made for it.
  return {
    since: Math.min(marked, ...operators.filter((operator) => !wasAdopted(operator)).map(createdAt)),
    exact: installing,
  };
}

/** A selector cannot be changed, so whoever else holds that field was there before Helm. */
function wasAdopted({ metadata }: KubeObject): boolean {
  return (metadata.managedFields ?? []).some(({ fieldsV1 }) => {
    const fields = JSON.stringify(fieldsV1 ?? {});
    return fields.includes('"f:selector"') && !fields.includes('"f:meta.helm.sh/release-name"');
  });
}
