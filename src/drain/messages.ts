import { kubectlOn } from "../diagnose/kubectl.ts";
import {
  describeItem,
  describeOperatorRepair,
  describeOwner,
  describeReport,
  firstLines,
} from "../diagnose/messages.ts";
import { displayName } from "../model/kube-object.ts";
import { type KeepPolicy, resourcePolicy } from "../model/owner.ts";
import { count } from "../text.ts";
import type { Harm, HarmCause } from "./decide/blockers.ts";
import type { Holder } from "./decide/snapshot.ts";
import type { Reason } from "./decide/verdict.ts";
import type { DrainEvent, Outcome } from "./outcome.ts";
import type { Remedy } from "./remedies.ts";

export function describeEvent(event: DrainEvent): string {
  if (event.type === "deleting") return `deleting ${event.count} ${event.resource}`;
  if (event.type === "awaiting-operator") return "waiting for the operator to be ready";
  const left = event.resources.map(({ resource, left }) => `${left} ${resource}`).join(", ");
  return `waiting for ${left}${event.later ? `; ${event.later} more come after` : ""}`;
}

export function describeWarnings({ assessment, returning, status }: Outcome): string[] {
  const stranded = assessment.harms.filter(({ blocks }) => !blocks);
  return [
    ...firstLines(stranded, (harm) => `warning: ${describeHarm(harm)}`),
    ...firstLines(
      status === "stuck" ? [] : returning,
      (item) => `warning: ${displayName(item)} keeps coming back, created by ${item.creator}`,
    ),
  ];
}

/** Why the drain did not end well. Empty if it did. */
export function describeTrouble({ status, assessment, report }: Outcome): string[] {
  const blockers = assessment.harms.filter(({ blocks }) => blocks);
  if (status === "blocked") return firstLines(blockers, describeHarm);
  return report ? describeReport(report) : [];
}

export function describeVerdict({ status, deleted, report, assessment }: Outcome): string {
  const done = deleted > 0 ? `${count(deleted, "object")} deleted` : "nothing was deleted";
  const blockers = assessment.harms.filter(({ blocks }) => blocks).length;
  return {
    drained: deleted > 0 ? `drained: ${done}, and every finalizer has run` : "drained: nothing to delete",
    planned: `dry run: ${count(assessment.going.length, "object")} would go; ${done}`,
    blocked: `refused: the uninstall would harm ${count(blockers, "object")}; ${done}`,
    "no-operator": `refused: no operator pod is ready to run the finalizers; ${done}`,
    stuck: `stuck: ${count(report?.total ?? 0, "object")} did not go; the operator was not removed`,
    interrupted: `interrupted: ${done}, and the operator was not removed`,
  }[status];
}

function describeHarm(harm: Harm): string {
  return `${describeItem(harm.item)} would be ${harm.type}: ${explainHarm(harm)}`;
}

export function explainHarm({ reason, cause }: Harm): string {
  return `${describeReason(reason)}, and ${describeHarmCause(cause)}`;
}

const keepPolicies: Record<KeepPolicy, string> = {
  helm: resourcePolicy,
  argocd: "Delete=false",
  flux: "prune: disabled",
};

function describeHolder(holder: Holder): string {
  return `its ${holder === "crd" ? "CRD" : "namespace"} goes with the release`;
}

export function describeReason(reason: Reason): string {
  switch (reason.type) {
    case "keep-policy":
      return `it is marked to keep (${keepPolicies[reason.policy]})`;
    case "follows-controller":
      return `${displayName(reason.controller)} owns it`;
    case "other-deployer":
      return `it belongs to ${describeOwner(reason.owner)}`;
    case "second-install":
      return `${displayName(reason.operator)} serves it too`;
    case "in-scope":
      return `it is in the scope "${reason.scope}"`;
    case "outside-scope":
      return `it is outside the scope "${reason.scope}"`;
    case "deleted-with":
      return describeHolder(reason.holder);
    default:
      return {
        "excluded-kind": "the configuration excludes its kind",
        "outside-selector": "it does not match the selector",
        "controller-deleted": "its owner was deleted",
        "controlled-by-operator": "the operator's workload owns it",
        "already-terminating": "it is already being deleted",
        "controlled-by-stranger": "something else owns it",
        "foreign-kind": "its kind is not the operator's",
        own: "it is the release's",
        "own-unwatched": "it is the release's, but the operator does not watch it",
        "unsure-kind": "its kind may not be the operator's",
        unwatched: "no operator of this release watches it",
        older: "it is older than this release's operator",
        "no-finalizer": "it has no finalizer, so it cannot hang",
      }[reason.type];
  }
}

function describeHarmCause(cause: HarmCause): string {
  switch (cause.type) {
    case "holder-goes":
      return describeHolder(cause.holder);
    case "referent-goes":
      return `it refers to ${displayName(cause.referent)}, which goes with the release`;
    case "keep-not-deployed":
      return `Helm will delete it, because it was not deployed with ${resourcePolicy}`;
    case "owners-go":
      return "its owner goes with the release";
    case "operator-goes":
      return "nothing would be left to run its finalizer";
  }
}

/** `command` is the plugin's command for this drain, up to its flags. */
export function describeRemedy(remedy: Remedy, command: string): string {
  switch (remedy.type) {
    case "repair-operator":
      return describeOperatorRepair(remedy.operator);
    case "examine-object":
      return `see why it stays: ${kubectlOn("describe", remedy.item.resource, remedy.item)}`;
    case "delete-object":
      return `move or delete them: ${kubectlOn("delete", remedy.item.resource, remedy.item)}`;
    case "remove-deployer":
      return `remove ${describeOwner(remedy.owner)} first`;
    case "widen-scope":
      return `delete them too: ${command} --scope cluster${remedy.includeOlder ? " --include-older" : ""}`;
    case "allow-stranding":
      return `leave them without an operator: ${command} --on-strand warn`;
  }
}
