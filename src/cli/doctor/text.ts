import type { Cause, Diagnosis } from "../../commands/doctor/diagnosis.ts";
import { describeDeadWebhook, describeEvidence, describeItem, firstLines } from "../../diagnose/messages.ts";
import { describeStuckHook } from "../../diagnose/stored-hooks.ts";
import { displayName } from "../../model/kube-object.ts";
import { indent } from "../../text.ts";
import { describeRepair } from "./repairs.ts";

/** A diagnosis in words, with the keys of doctor's JSON. */
export interface WordedDiagnosis extends Pick<Diagnosis, "level" | "objects"> {
  cause: Cause["type"];
  summary: string;
  evidence: string[];
  repair: string[];
}

export function toWords({ cause, level, objects, evidence, hooks = [], repair }: Diagnosis): WordedDiagnosis {
  return {
    cause: cause.type,
    level,
    summary: describeCause(cause),
    objects,
    evidence: [...hooks.flatMap(describeStuckHook), ...evidence.map(describeEvidence)],
    repair: repair.map(describeRepair),
  };
}

export function describeDiagnosis({ level, cause, summary, objects, evidence, repair }: WordedDiagnosis): string[] {
  const title = { stuck: "STUCK", later: "WILL HANG", note: "NOTE" }[level];
  const named = firstLines(objects, describeItem);
  return [
    "",
    `${title} [${cause}] ${summary}.`,
    ...[...named, ...evidence, ...repair.map((line) => `- ${line}`)].map(indent),
  ];
}

function describeCause(cause: Cause): string {
  switch (cause.type) {
    case "operator-gone":
      if (cause.extension)
        return `The operator that ran the finalizer ${cause.finalizer} came with ClusterExtension ${cause.extension}, and is gone. Deleting an extension deletes its operator and its CRDs at the same time`;
      return `No workload is left that could run the finalizer ${cause.finalizer}`;
    case "namespace-finalizer":
      return `The Namespace itself has the finalizer ${cause.finalizer}, and no workload in the cluster is known to run it`;
    case "unserved-finalizer":
      return `No running operator handles the finalizer ${cause.finalizer}, so deleting these would hang`;
    case "operator-not-ready":
      return `The operator, ${displayName(cause.operator)}, is not running${cause.namespaceTerminating ? ", and no pod can start in its terminating namespace" : ""}`;
    case "finalizer-failing":
      return `The finalizer ${cause.finalizers.join(", ")} is failing`;
    case "dead-webhook":
      return `The ${describeDeadWebhook(cause.dead)}, so updates and deletes are refused`;
    case "dead-conversion-webhook":
      return `The conversion webhook of ${cause.resource}, Service ${cause.service?.namespace}/${cause.service?.name}, has no ready pod, so its objects cannot be read in every version`;
    case "dead-api-service":
      return `APIService ${cause.name} is not available, which blocks the deletion of every namespace`;
    case "crd-terminating":
      return `The CRD ${cause.name} is terminating. Do not install over it: Helm would say "deployed", and the CRD would then vanish`;
    case "release-uninstalling":
      return `Release ${cause.name} is stuck in the status "uninstalling", so it cannot be upgraded. The usual cause is a failed pre-delete hook`;
    case "hook-failed":
      return `The guard's hook has stopped the removal of ${cause.name}`;
    case "unknown":
      return cause.of === "namespace"
        ? "This namespace has been terminating for over a minute"
        : "These have been terminating for over a minute, and nothing shows why";
    case "leftover-stand-down":
      return cause.ofRelease
        ? "A leftover ConfigMap can tell this release's pre-delete hook to delete nothing, so an uninstall may hang"
        : "This ConfigMap tells the guard's hook to delete nothing. It has to stay if the chart was applied as plain YAML";
    case "namespace-guard":
      return "The namespace guard holds this namespace until the finalizers in it have run. If you lift the guard, the rest of the namespace is deleted, and the objects with those finalizers stay stuck";
    case "leftover-policy":
      return "These admission policies of a namespace guard are left over: the operator that they protected is gone";
    case "leftover-rescue":
      return "A rescue is under way, or was killed and left its operator running";
  }
}
