import { describeHookFault } from "../../commands/audit/hook-faults.ts";
import type { GuardAction, HangCause, Refusal, Unseen, Warning } from "../../commands/audit/prediction.ts";
import { describeItem } from "../../diagnose/messages.ts";
import { describeReason, describeUnseen, explainHarm } from "../../drain/messages.ts";
import { Failure, messageOf } from "../../failure.ts";
import { displayName } from "../../model/kube-object.ts";
import { count, inWords, oneLine } from "../../text.ts";

/** A finding or a warning. */
export function describeRemark(remark: Warning): string {
  switch (remark.type) {
    case "terminating":
      return `${describeItem(remark.item)} would stay terminating: ${describeHang(remark.cause)}`;
    case "stranded":
    case "destroyed":
      return `${describeItem(remark.harm.item)} would be ${remark.type}: ${explainPlainly(remark)}`;
    case "guard-prevents":
      return `the guard refuses, since ${describeItem(remark.harm.item)} would be ${remark.harm.type}: ${explainHarm(remark.harm)}`;
    case "guard-refuses":
      return describeRefusal(remark.refusal);
    case "hook":
      return describeHookFault(remark.fault);
    case "not-served":
      return `Helm cannot build the release's manifest: the cluster no longer serves ${displayName(remark.object)} in ${remark.apiVersion}`;
    case "record-elsewhere":
      return `Helm stores the release in namespace ${remark.storedIn}, and would wrongly look for ${displayName(remark.object)} there`;
    case "own-webhook":
      return `Helm deletes the Service of webhook ${remark.dead.webhook.name} in ${remark.dead.configuration}, which then refuses the delete of ${displayName(remark.object)}`;
    case "dead-webhook":
      return `webhook ${remark.dead.webhook.name} in ${remark.dead.configuration} has no ready pod, and so refuses the delete of ${displayName(remark.object)}`;
    case "kept-without-operator":
      return `${describeItem(remark.item)} would be kept, with no operator left to run its finalizer`;
    case "already-terminating":
      return `${describeItem(remark.item)} is being deleted already, and may be stuck`;
    case "operator-stays":
      return `Helm leaves the operator ${displayName(remark.operator)} running`;
    case "not-rehearsed":
      return `the API server refuses the hook ${displayName(remark.hook)} now, but may accept it during the uninstall: ${remark.message}`;
  }
}

/** Helm has no scope, so what lies outside the narrowest is simply not the release's. */
function explainPlainly({ harm }: Extract<Warning, { harm: unknown }>): string {
  const { reason } = harm;
  const explained = explainHarm(harm);
  return reason.type === "outside-scope"
    ? explained.replace(describeReason(reason), "it is not part of the release")
    : explained;
}

function describeHang(cause: HangCause): string {
  if (cause.type === "unordered") return `Helm deletes the ${cause.needed} that it refers to without waiting for it`;
  return {
    "operator-goes": "Helm deletes its operator without waiting for it",
    "no-operator": "no operator pod is ready to run its finalizer",
    "stuck-already": "it has already been terminating for longer than the guard would wait",
  }[cause.type];
}

function describeRefusal(refusal: Refusal): string {
  switch (refusal.type) {
    case "dry-run":
      return "the release's values set finalizerGuard.dryRun, so the guard deletes nothing and stops the uninstall";
    case "no-operator":
      return `the guard refuses, since no operator pod is ready to finalize ${describeItem(refusal.item)}`;
    case "came-late":
      return `the guard refuses, since ${describeItem(refusal.item)} was created after the release was drained`;
    case "operator-lost":
      return `the guard refuses, since the operator of ${describeItem(refusal.item)} may be a kind of workload that it does not support`;
    case "kind-lacking":
      return `the guard refuses, since it does not cover ${refusal.resource}`;
    case "failure":
      return `the guard fails: ${refusal.message}`;
  }
}

export function describeNotSeen(unseen: Unseen): string {
  switch (unseen.type) {
    case "error": {
      const { error } = unseen;
      return oneLine(`${messageOf(error)}${error instanceof Failure ? `. ${error.remedy}` : ""}`, 800);
    }
    case "lists":
      return `could not look at ${describeUnseen(unseen.what)}`;
    case "own-hook":
      return `cannot tell without running it whether the chart's own hook ${displayName(unseen.hook)} deletes ${inWords(unseen.items.map(displayName))}`;
    case "rehearsal":
      return `could not rehearse the hook ${displayName(unseen.hook)}: ${unseen.message}`;
  }
}

export function describeGuard(guard: GuardAction): string {
  if (guard.type === "drains")
    return guard.objects > 0 ? `drains ${count(guard.objects, "object")}` : "nothing to drain";
  return guard.type.replace("-", " ");
}
