import { annotatedRelease, isHookObject, ownerOf } from "../model/owner.ts";
import type { Situation } from "./situation.ts";

interface Setting {
  /** When the release began. */
  since?: number;
  allowArgoCd: boolean;
  now: number;
}

export type StandDownReason =
  | { type: "drained-already"; at: number }
  | {
      type: "job-deleted" | "started-by-argocd" | "not-installed-by-helm" | "applied-as-yaml" | "renamed" | "no-rights";
    };

/** Why this Job must delete nothing, if it must not: only an uninstall deletes. */
export function reasonToStandDown(
  { job, standDown, operators, witnesses, unread }: Situation,
  { since = 0, allowArgoCd, now }: Setting,
): StandDownReason | undefined {
  if (job ? job.metadata.deletionTimestamp : !unread.includes("Job")) return { type: "job-deleted" };
  if (standDown) {
    const { metadata, data: { expires } = {} } = standDown;
    if (!expires) return { type: "applied-as-yaml" };
    const written = Date.parse(metadata.creationTimestamp ?? "");
    // An expiry that cannot be read never comes. What a killed client wrote for an earlier install says nothing of this one.
    // A mounted one has no date, so whatever would hang counts as having come since.
    if (!(Date.parse(expires) < now) && !(written < since)) return { type: "drained-already", at: written || 0 };
  }
  if (allowArgoCd) return undefined;
  // Argo CD runs the hook even for a delete that is meant to keep the resources.
  const byArgoCd = job
    ? ownerOf("batch", "Job", job.metadata)?.deployer === "argocd"
    : [...operators, ...witnesses].some(({ metadata }) => metadata.annotations?.["argocd.argoproj.io/tracking-id"]);
  if (byArgoCd) return { type: "started-by-argocd" };
  const notHelms =
    operators.length > 0
      ? operators.some(({ metadata }) => !isHookObject(metadata) && !annotatedRelease(metadata))
      : witnesses.length > 0 && !witnesses.some(({ metadata }) => annotatedRelease(metadata));
  return notHelms ? { type: "not-installed-by-helm" } : undefined;
}
