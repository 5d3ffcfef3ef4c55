import type { KubeObject } from "../model/kube-object.ts";
import { annotatedRelease, ownerOf } from "../model/owner.ts";

export interface Situation {
  job: KubeObject | undefined;
  standDown: (KubeObject & { data?: { expires?: string } }) | undefined;
  /** The plan's operator workloads that exist. */
  operators: KubeObject[];
  allowArgoCd: boolean;
  now: number;
}

export type StandDownReason =
  | { type: "job-deleted" | "drained-already" | "started-by-argocd" | "not-installed-by-helm" }
  | { type: "applied-as-yaml"; configMap: string };

/** Why this Job must delete nothing, if it must not: only an uninstall deletes. */
export function reasonToStandDown({
  job,
  standDown,
  operators,
  allowArgoCd,
  now,
}: Situation): StandDownReason | undefined {
  if (!job || job.metadata.deletionTimestamp) return { type: "job-deleted" };
  // An expiry that cannot be read never comes.
  if (standDown && !(Date.parse(standDown.data?.expires ?? "") < now))
    return standDown.data?.expires
      ? { type: "drained-already" }
      : { type: "applied-as-yaml", configMap: standDown.metadata.name };
  if (allowArgoCd) return undefined;
  // Argo CD runs the hook even for a delete that is meant to keep the resources.
  if (ownerOf("batch", "Job", job.metadata)?.deployer === "argocd") return { type: "started-by-argocd" };
  const notHelms = operators.some(
    ({ metadata }) => !metadata.annotations?.["helm.sh/hook"] && !annotatedRelease(metadata),
  );
  return notHelms ? { type: "not-installed-by-helm" } : undefined;
}
