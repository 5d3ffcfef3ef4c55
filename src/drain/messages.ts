import { deleteCommands, kubectlOn } from "../diagnose/kubectl.ts";
import {
  describeItem,
  describeOperatorRepair,
  describeOperatorStart,
  describeOwner,
  describeReport,
  firstLines,
} from "../diagnose/messages.ts";
import type { Holder } from "../model/item.ts";
import { displayName } from "../model/kube-object.ts";
import { type KeepPolicy, resourcePolicy } from "../model/owner.ts";
import type { Policy } from "../model/plan.ts";
import { pluginCommand } from "../printed-commands.ts";
import { count, inWords } from "../text.ts";
import { blockersOf } from "./decide/assess.ts";
import type { Harm, HarmCause } from "./decide/blockers.ts";
import type { Reason } from "./decide/verdict.ts";
import type { DrainEvent, Outcome } from "./outcome.ts";
import type { Remedy, Widening } from "./remedies.ts";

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
  if (status === "blocked") return firstLines(blockersOf(assessment), describeHarm);
  return report ? describeReport(report) : [];
}

export function describeVerdict({ status, deleted, report, assessment }: Outcome): string {
  const done = deleted > 0 ? `${count(deleted, "object")} deleted` : "nothing was deleted";
  const blockers = blockersOf(assessment).length;
  const { unseen, operators } = assessment.snapshot;
  const kept = operators.length > 0 ? "operator" : "release";
  const stranded = assessment.harms.length - blockers;
  const reservations = [
    ...(stranded > 0 ? [`; ${count(stranded, "object")} with a finalizer will have no operator`] : []),
    ...(unseen.length > 0 ? [`; could not look at ${describeUnseen(unseen)}, where a finalizer may be left`] : []),
  ];
  return {
    drained: `drained: ${deleted > 0 ? done : "nothing to delete"}${reservations.join("") || (deleted > 0 ? ", and every finalizer has run" : "")}`,
    planned: `dry run: ${count(assessment.going.length, "object")} would be deleted; ${done}`,
    blocked: `refused: the uninstall would harm ${count(blockers, "object")}; ${done}`,
    "no-operator": `refused: no operator pod is ready to run the finalizers; ${done}`,
    stuck: `stuck: ${count(report?.total ?? 0, "object")} could not be deleted; the ${kept} was not removed`,
    interrupted: `interrupted: ${done}, and the ${kept} was not removed`,
  }[status];
}

export function describeUnseen(unseen: string[]): string {
  // A long list is cut, and other namespaces matter more than any one kind.
  const sorted = unseen.toSorted(
    (one, other) => Number(other === "other namespaces") - Number(one === "other namespaces"),
  );
  return inWords(sorted.map((what) => (what === "*.*" ? "other kinds" : what)));
}

function describeHarm(harm: Harm): string {
  return `${describeItem(harm.item)} would be ${harm.type}: ${explainHarm(harm)}`;
}

export function explainHarm({ type, reason, cause }: Harm): string {
  return `${describeReason(reason)}, ${type === "destroyed" ? "but" : "and"} ${describeHarmCause(cause)}`;
}

const keepPolicies: Record<KeepPolicy, string> = {
  helm: resourcePolicy,
  argocd: "Delete=false",
  flux: "prune: disabled",
};

function describeHolder(holder: Holder): string {
  return `its ${holder === "crd" ? "CRD" : "namespace"} is deleted with the release`;
}

export function describeReason(reason: Reason): string {
  switch (reason.type) {
    case "keep-policy":
      return `it is marked to keep (${keepPolicies[reason.policy]})`;
    case "follows-owner":
      return `${displayName(reason.owner)} owns it`;
    case "operator-taken-over":
      return `another release has taken over ${displayName(reason.operator)}`;
    case "taken-over":
    case "claimed-dependent":
    case "other-deployer":
      return `it belongs to ${describeOwner(reason.owner)}`;
    case "second-install":
      return `operator ${displayName(reason.operator)} manages it too`;
    case "names-sibling":
      return `it names ${reason.group}, whose operator may manage it from a namespace that cannot be read`;
    case "in-scope":
      return `it is in the scope "${reason.scope}"`;
    case "outside-scope":
      return `it is outside the scope "${reason.scope}"`;
    case "deleted-with":
      return describeHolder(reason.holder);
    default:
      return {
        "excluded-kind": "the configuration excludes its kind",
        "external-kind": "neither it nor its operator is part of the release",
        "outside-selector": "it does not match the selector",
        "outlives-upgrade": "the upgrade keeps it, or does not need it deleted",
        "namespace-deleted": "its namespace is to be deleted",
        "owner-deleted": "its owner was deleted",
        "goes-with-release": "one of the release's objects owns it",
        "goes-with-owners": "its owners are deleted",
        orphaned: "--cascade=orphan keeps it",
        "others-hook": "a hook of another release or revision made it",
        "already-terminating": "it is already being deleted",
        "owned-by-stranger": "something else owns it",
        "foreign-kind": "the operator does not manage its kind",
        own: "it is part of the release",
        "own-unwatched": "it is part of the release, but the operator does not watch it",
        "unsure-kind": "the operator might not manage its kind",
        unwatched: "no operator of this release watches it",
        older: "it is older than this release",
        "older-dependent": "it is older than this release",
        "may-not-delete": "the hook's account may not delete it",
        "not-shown-own": "the hook lacks the rights to tell whether Helm installed it",
        "no-finalizer": "it has no finalizer, so it cannot hang",
      }[reason.type];
  }
}

function describeHarmCause(cause: HarmCause): string {
  switch (cause.type) {
    case "holder-goes":
      return describeHolder(cause.holder);
    case "referent-goes":
      return `it refers to ${displayName(cause.referent)}, which is deleted with the release`;
    case "keep-not-deployed":
      return `Helm will delete it, because it was not deployed with ${resourcePolicy}`;
    case "holder-owned":
      return `its ${cause.holder === "crd" ? "CRD" : "namespace"} has an owner that is deleted`;
    case "in-manifest":
      return "Helm will delete it, because this release's manifest still lists it";
    case "contents-unseen":
      return "its objects, which are deleted with it, cannot be listed";
    case "peer-in-doubt":
      return `operator ${displayName(cause.peer)} ${cause.peer.doubt === "leaving" ? "is being removed too" : "might not run its finalizer"}`;
    case "owners-go":
      return "its owner is deleted with the release";
    case "unordered":
      return "Helm would delete what its finalizer needs without waiting";
    case "operator-goes":
      return "nothing would be left to run its finalizer";
  }
}

/** How advice repeats the run that it is for. */
export interface RunAgain {
  /** Its command, with these flags in the place of its own. */
  again(...flags: string[]): string;
  /** Then no command that is printed may change anything. */
  dryRun?: boolean;
}

export function wideningFlags({ scope, includeOlder }: Widening, policy: Policy): string[] {
  return [...(scope === policy.scope ? [] : ["--scope", scope]), ...(includeOlder ? ["--include-older"] : [])];
}

export function describeRemedy(remedy: Remedy, { again, dryRun }: RunAgain, policy: Policy): string {
  const rehearsed = dryRun && "--dry-run=server";
  switch (remedy.type) {
    case "repair-operator":
      return describeOperatorRepair(remedy.operator);
    case "start-operator":
      return describeOperatorStart(remedy.operator, rehearsed);
    case "restore-operator":
      return `deploy ${displayName(remedy.operator)} again`;
    case "examine-object":
      return `see why it is stuck: ${kubectlOn("describe", remedy.item.resource, remedy.item)}`;
    case "delete-objects":
      return `if they are not needed, delete them while the operator runs: ${deleteCommands(remedy.items, rehearsed)}`;
    case "deploy-keep":
      return `upgrade the release so that its chart gives ${displayName(remedy.item)} the annotation ${resourcePolicy}: keep`;
    case "disown":
      return `to keep it, remove its owner references: ${kubectlOn("patch", remedy.item.resource, remedy.item, "--type=merge", "-p", '{"metadata":{"ownerReferences":null}}', rehearsed)}`;
    case "install-operator":
      return `install the operator of ${remedy.resource} again`;
    case "trust-operator":
      return `if that operator runs outside the cluster, go ahead: ${again("--on-strand", "warn")}`;
    case "one-at-a-time":
      return "uninstall the two releases one after the other";
    case "remove-deployer": {
      const { owner } = remedy;
      // Flux would install its release again.
      const byHelm = owner.deployer === "helm" && !owner.via;
      return `remove ${describeOwner(owner)} first${byHelm ? `: ${pluginCommand("uninstall", owner.name, "-n", owner.namespace, dryRun && "--dry-run")}` : ""}`;
    }
    case "widen-scope":
      return `let the plugin delete them too: ${again(...wideningFlags(remedy, policy))}`;
    case "allow-stranding":
      return `leave them without an operator: ${again("--on-strand", "warn")}`;
  }
}
