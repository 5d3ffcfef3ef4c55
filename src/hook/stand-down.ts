import type { KubeObject } from "../model/kube-object.ts";
import { annotatedRelease, isHookObject, ownerOf } from "../model/owner.ts";

export interface Situation {
  job: KubeObject | undefined;
  standDown: (KubeObject & { data?: { expires?: string } }) | undefined;
  /** The plan's operator workloads that exist. */
  operators: KubeObject[];
  /** When the release began. */
  since?: number;
  allowArgoCd: boolean;
  now: number;
}

export type StandDownReason =
  | { type: "drained-already"; at: number }
  | { type: "job-deleted" | "started-by-argocd" | "not-installed-by-helm" }
  | { type: "applied-as-yaml"; configMap: string };

/** Why this Job must delete nothing, if it must not: only an uninstall deletes. */
export function reasonToStandDown({
  job,
  standDown,
  operators,
  since = 0,
  allowArgoCd,
  now,
}: Situation): StandDownReason | undefined {
  if (!job || job.metadata.deletionTimestamp) return { type: "job-deleted" };
  if (standDown) {
    const { metadata, data: { expires } = {} } = standDown;
    if (!expires) return { type: "applied-as-yaml", configMap: metadata.name };
    const written = Date.parse(metadata.creationTimestamp ?? "");
    // An expiry that cannot be read never comes. What a killed client wrote for an earlier install says nothing of this one.
    if (!(Date.parse(expires) < now) && !(written < since)) return { type: "drained-already", at: written };
  }
  if (allowArgoCd) return undefined;
  // Argo CD runs the hook even for a delete that is meant to keep the resources.
  if (ownerOf("batch", "Job", job.metadata)?.deployer === "argocd") return { type: "started-by-argocd" };
  const notHelms = operators.some(({ metadata }) => !isHookObject(metadata) && !annotatedRelease(metadata));
  return notHelms ? { type: "not-installed-by-helm" } : undefined;
}
