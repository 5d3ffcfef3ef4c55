import { kubectlOn } from "../drain/remedies.ts";
import type { KubeObject } from "../model/kube-object.ts";
import { markOf } from "../model/owner.ts";
import type { Plan } from "../model/plan.ts";

export interface Situation {
  job: KubeObject | undefined;
  standDown: (KubeObject & { data?: { expires?: string } }) | undefined;
  /** The plan's operator workloads that exist. */
  operators: KubeObject[];
  allowArgoCd: boolean;
  now: number;
}

/** Why this Job must delete nothing, if it must not: only an uninstall deletes. */
export function reasonToStandDown(
  { job, standDown, operators, allowArgoCd, now }: Situation,
  { release }: Pick<Plan, "release">,
): string | undefined {
  if (!job || job.metadata.deletionTimestamp) return "its Job is being deleted";
  // An expiry that cannot be read never comes.
  if (standDown && !(Date.parse(standDown.data?.expires ?? "") < now)) {
    const remove = kubectlOn("delete", "configmap", { name: standDown.metadata.name, namespace: release.namespace });
    return standDown.data?.expires
      ? "the release is drained already"
      : `the chart was applied as plain YAML, so this is no uninstall. If it is one, first run: ${remove}`;
  }
  if (allowArgoCd) return undefined;
  const optIn = "Set finalizerGuard.argocd=true to drain when an Argo CD application is deleted";
  // Argo CD runs the hook even for a delete that is meant to keep the resources.
  if (markOf("batch", "Job", job.metadata)?.startsWith("Argo")) {
    return `Argo CD started it. ${optIn}`;
  }
  const notHelms = operators.some(
    ({ kind, metadata }) =>
      !metadata.annotations?.["helm.sh/hook"] && !markOf("apps", kind, metadata)?.startsWith("Helm"),
  );
  return notHelms ? `Helm did not install the operator, so this is no Helm uninstall. ${optIn}` : undefined;
}
