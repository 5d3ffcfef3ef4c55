import type { Cause, Diagnosis, Repair } from "../../commands/doctor/diagnosis.ts";
import { kubectlOn } from "../../diagnose/kubectl.ts";
import {
  describeDeadWebhook,
  describeEvidence,
  describeItem,
  describeOperatorRepair,
  firstLines,
} from "../../diagnose/messages.ts";
import { instanceLabel } from "../../guard/names.ts";
import { liftCommand } from "../../guard/namespace-guard/policy-parts.ts";
import { displayName } from "../../model/kube-object.ts";
import { indent, shellWord } from "../../text.ts";

/** A diagnosis in words, with the keys of doctor's JSON. */
export interface WordedDiagnosis extends Pick<Diagnosis, "level" | "objects"> {
  cause: Cause["type"];
  summary: string;
  evidence: string[];
  repair: string[];
}

export function toWords({ cause, level, objects, evidence, repair }: Diagnosis): WordedDiagnosis {
  return {
    cause: cause.type,
    level,
    summary: describeCause(cause),
    objects,
    evidence: evidence.map(describeEvidence),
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
      return `No workload is left that could run the finalizer ${cause.finalizer}`;
    case "unserved-finalizer":
      return `No running operator serves the finalizer ${cause.finalizer}, so deleting these would hang`;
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
      return `Release ${cause.name} is left "uninstalling", where upgrades fail. Most often a pre-delete hook failed`;
    case "hook-failed":
      return `The guard's hook has stopped the removal of ${cause.name}`;
    case "unknown":
      return cause.of === "namespace"
        ? "This namespace has been terminating for over a minute"
        : "These have been terminating for over a minute, and nothing shows why";
    case "leftover-stand-down":
      return cause.ofRelease
        ? "A stand-down can keep this release's hook from draining"
        : "A stand-down is present, as it must be where a guarded chart was applied as plain YAML";
    case "namespace-guard":
      return "The namespace guard holds this namespace until the finalizers in it have run. Lifting it frees all but those objects";
    case "leftover-policy":
      return "These policies of a namespace guard have outlived their operator";
    case "leftover-rescue":
      return "A rescue is under way, or was killed and left its operator running";
  }
}

function describeRepair(repair: Repair): string {
  const where = (namespace?: string): string => (namespace ? `-n ${shellWord(namespace)}` : "-A");
  const revive = "bring its pods back, or if it is gone for good:";
  switch (repair.type) {
    case "describe":
    case "delete":
      return kubectlOn(repair.type, repair.resource, repair);
    case "logs":
      return `kubectl logs ${shellWord(`${repair.operator.kind.toLowerCase()}/${repair.operator.name}`)} ${where(repair.operator.namespace)}`;
    case "clear-condition":
      return `clear what the condition names; for more: ${describeRepair(repair.examination)}`;
    case "repair-operator":
      return describeOperatorRepair(repair.operator);
    case "reinstall-first":
      return "install the operator again before deleting them";
    case "reinstall-to-convert":
      return "install the operator again, which is the only way to convert correctly";
    case "rescue-crd":
      return "let the finalizers of its objects run: helm finalizer-guard rescue --chart CHART -A";
    case "rescue-chart":
      return `run the operator again for a moment: helm finalizer-guard rescue --chart CHART ${where(repair.namespace)}`;
    case "remove-finalizer":
      return `last resort, which leaks what it cleans up: helm finalizer-guard rescue --remove-finalizer ${shellWord(repair.finalizer)} ${where(repair.namespace)}`;
    case "revive-api-service":
      return `${revive} ${kubectlOn("delete", "apiservice", repair)}`;
    case "revive-webhook":
      return `${revive} kubectl delete ${shellWord(repair.name)}`;
    case "stop-converting":
      return `if its objects are to go anyway: ${kubectlOn("patch", "crd", repair)} --type merge -p '{"spec":{"conversion":{"strategy":"None","webhook":null}}}'`;
    case "list-objects":
      return `see which are left: kubectl get ${shellWord(repair.name)} -A`;
    case "finish-uninstall":
      return `finish it: helm finalizer-guard uninstall ${shellWord(repair.release.name)} ${where(repair.release.namespace)}`;
    case "drain-for-deployer":
      return `drain it, and let its deployer remove it: helm finalizer-guard drain ${shellWord(repair.release.name)} ${where(repair.release.namespace)}`;
    case "roll-back":
      return `or keep it: helm rollback ${shellWord(repair.release.name)} ${repair.revision} ${where(repair.release.namespace)}`;
    case "lift-guard":
      return `lift the guard: ${liftCommand}${repair.guard}`;
    case "delete-policies":
      return `kubectl delete validatingadmissionpolicies,validatingadmissionpolicybindings -l ${shellWord(`${instanceLabel}=${repair.guard}`)}`;
  }
}
