import { crdsIn, goesWithRelease } from "../../detect/kinds/crds.ts";
import { describeEvidence } from "../../diagnose/messages.ts";
import { takeInventory } from "../../guard/inventory.ts";
import { isGuardObject } from "../../guard/names.ts";
import { storedChoices } from "../../guard/stored-choices.ts";
import { displayName } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import { runsPod } from "../../model/manifest.ts";
import { planVersion } from "../../model/plan.ts";
import { deletedNamespaces } from "../../model/record.ts";
import { recordOf, type Target } from "../drain/target.ts";
import { isClusterScoped, refusalsOf } from "../lint/api-server/refusals.ts";
import type { LintInput, LintRule } from "../lint/rule.ts";
import { eventsOf, isDeleteHook } from "../lint/rules/admission/delete-hook-objects.ts";
import { hookSharesName } from "../lint/rules/admission/hook-shares-name.ts";
import { hookAccount } from "../lint/rules/hooks/hook-account.ts";
import { hookDoesNotWait } from "../lint/rules/hooks/hook-does-not-wait.ts";
import { hookLatestImage } from "../lint/rules/hooks/hook-latest-image.ts";
import { hookMissingVerbs } from "../lint/rules/hooks/hook-missing-verbs.ts";
import { hookWeights } from "../lint/rules/hooks/hook-weights.ts";
import { hookWithdrawnImage } from "../lint/rules/hooks/hook-withdrawn-image.ts";
import { faultOf, type HookFault, type HookFaultCause, isNamed, needsOf } from "./hooks/hook-fault.ts";

export type { HookFault } from "./hooks/hook-fault.ts";

/** What the stored release alone shows to be wrong with its delete hooks. */
export function storedHookFaults(target: Target): HookFault[] {
  const hooks = target.manifests.filter(isDeleteHook);
  if (hooks.length === 0) return [];
  return [
    ...lintFaults(target),
    ...invalidAmong(hooks, target),
    ...outlivedNeeds(hooks, target),
    ...guardFaults(hooks, target),
  ];
}

function lintFaults(target: Target): HookFault[] {
  const { manifests, guards, release, stored } = target;
  const { choices } = storedChoices(guards, stored);
  const inventory = takeInventory(manifests, { releaseNamespace: release.namespace, choices });
  const input: LintInput = { inventory, manifests, guards, config: {} };
  // An inventory leaves the guard out, whose image a value can replace.
  const images: LintInput = { ...input, inventory: Object.create(inventory, { manifests: { value: manifests } }) };
  const unpinned = hookLatestImage.check(images).map(({ at }) => at);
  // An account from elsewhere may exist, and may have any right.
  const ownAccount = (hook: Manifest): boolean =>
    needsOf(hook, release.namespace).every(
      (need) => need.kind !== "ServiceAccount" || manifests.some((one) => isNamed(one, need, release.namespace)),
    );
  const by = (rule: LintRule, certain: (hook: Manifest) => boolean, given = input): HookFault[] =>
    rule.check(given).map(({ at, message, severity = rule.severity }) => {
      const cause: HookFaultCause = { type: "lint", rule: rule.id, message };
      return faultOf(at, target, cause, severity === "error" && certain(at));
    });
  return [
    // Only the versioned images were withdrawn.
    ...by(hookWithdrawnImage, (hook) => !unpinned.includes(hook), images),
    ...by(hookAccount, ownAccount).filter(({ stops }) => stops),
    ...by(hookMissingVerbs, ownAccount),
    ...by(hookWeights, () => true),
    ...by(hookDoesNotWait, () => false),
    ...by(hookSharesName, () => false),
  ];
}

/** Only a cluster can tell which kinds and fields it has, so those are no proof. */
function invalidAmong(hooks: Manifest[], target: Target): HookFault[] {
  const crds = crdsIn(target.manifests);
  return hooks.flatMap((hook) =>
    refusalsOf(hook, { crds }).map((problem) => {
      const certain = !problem.unknown && problem.field !== "apiVersion" && problem.field !== "kind";
      return faultOf(hook, target, { type: "invalid", problem }, certain);
    }),
  );
}

/** A post-delete hook comes after Helm's deletes. Its account is lint's business. */
function outlivedNeeds(hooks: Manifest[], target: Target): HookFault[] {
  const { manifests, release } = target;
  const [going, crds] = [manifests.filter(goesWithRelease), crdsIn(manifests)];
  const doomed = deletedNamespaces(recordOf(target));
  return hooks
    .filter((hook) => eventsOf(hook).includes("post-delete") && !isClusterScoped(hook, crds))
    .flatMap((hook) => {
      const name = hook.metadata.namespace ?? release.namespace;
      const need = doomed.includes(name)
        ? { kind: "Namespace", name }
        : needsOf(hook, release.namespace).find(
            (one) => one.kind !== "ServiceAccount" && going.some((other) => isNamed(other, one, release.namespace)),
          );
      return need ? [{ ...faultOf(hook, target, { type: "need-deleted", need }), event: "post-delete" as const }] : [];
    });
}

function guardFaults(hooks: Manifest[], target: Target): HookFault[] {
  const isOld = target.guards.some(({ plan }) => plan.version < planVersion);
  const underFlux = recordOf(target).via !== undefined;
  return hooks
    .filter(runsPod)
    .flatMap((hook) => [
      ...(underFlux && hook.metadata.annotations?.["helm.sh/hook-output-log-policy"]
        ? [faultOf(hook, target, { type: "crashes-flux" })]
        : []),
      ...(isOld && isGuardObject(hook) ? [faultOf(hook, target, { type: "old-guard" }, false)] : []),
    ]);
}

export function describeHookFault({ hook, event, cause }: HookFault): string {
  const subject = `the ${event} hook ${displayName(hook)}`;
  switch (cause.type) {
    case "lint":
      return `the ${event} hook ${cause.message}`;
    case "invalid":
      return `${subject} is not valid: ${cause.problem.field} ${cause.problem.says}`;
    case "need-deleted":
      return `${subject} needs ${displayName(cause.need)}, which Helm has deleted by then`;
    case "need-missing":
      return `${subject} needs ${displayName(cause.need)}, which does not exist`;
    case "crashes-flux":
      return `${subject} has helm.sh/hook-output-log-policy, which crashes Flux's helm-controller`;
    case "old-guard":
      return `${subject} is a guard from an earlier version of the plugin, which overlooks objects that are deleted with their owner and does not know what Helm will delete. Inject the chart again, and upgrade`;
    case "namespace-closed":
      return `${subject} cannot be made, since its namespace is ${cause.state}`;
    case "not-served":
      return `${subject} cannot be made, since the cluster does not serve that kind in ${cause.apiVersion}`;
    case "exists":
      return `${subject} exists already, and its delete policy lacks before-hook-creation`;
    case "not-restricted":
      return `${subject} would get no pod, since it does not meet the restricted Pod Security level of its namespace`;
    case "did-not-start":
      return `${subject} did not start when it last ran: ${describeEvidence(cause.evidence)}`;
    case "refused":
      return `the API server refuses ${cause.what === "pod" ? "the pod of " : ""}${subject}: ${cause.message}`;
  }
}
