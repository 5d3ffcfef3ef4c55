import { isBuiltInGroup } from "../../../detect/kinds/api-groups.ts";
import type { Evidence } from "../../../diagnose/evidence.ts";
import { type DeadWebhook, intercepts } from "../../../diagnose/webhooks.ts";
import { domainOf } from "../../../model/finalizer.ts";
import type { Item } from "../../../model/item.ts";
import { type NameWithFinalizers, splitResource } from "../../../model/kube-object.ts";
import type { Operator } from "../../../model/operator.ts";
import { extensionOf } from "../../../olm/extensions/resources.ts";
import { type ClusterState, isClosed, isTerminatingKind } from "../cluster-state.ts";
import type { Cause, Diagnosis, Examination, Repair } from "../diagnosis.ts";
import type { OperatorStatus } from "../operator-search.ts";
import { homeOf } from "../reach.ts";

/** One object with finalizers, and what is known about them. */
export interface FinalizedObject {
  item: Item;
  /** Those that Kubernetes serves too. */
  allFinalizers?: string[];
  /** How long ago its deletion began. Absent while it lives. */
  terminatingMs?: number;
  /** It is a Namespace or a CRD, and Kubernetes is still deleting what it holds. */
  emptying?: boolean;
  /** For each finalizer, the workloads that could run it. */
  served: { finalizer: string; by: OperatorStatus[] }[];
  /** Its failing conditions and warning events. */
  evidence: Evidence[];
}

/** Finalizers take their time. Only after this is a delete without a known cause called stuck. */
export const patienceMs = 60_000;

export function webhookDiagnosis(
  state: ClusterState,
  dead: DeadWebhook,
  level: Diagnosis["level"],
  objects: NameWithFinalizers[],
): Diagnosis {
  const revivable = !isClosed(state, dead.service.namespace);
  const repair: Repair[] = [{ type: "delete-webhook", name: dead.configuration, revivable }];
  return { cause: { type: "dead-webhook", dead }, level, objects, evidence: [], repair };
}

/** Why this object is stuck or will be, if it is. The first cause that holds is the one to clear first. */
export function diagnoseObject(finalized: FinalizedObject, state: ClusterState): Diagnosis | undefined {
  const { item, allFinalizers, terminatingMs, served, evidence } = finalized;
  const { kind, name, namespace, resource } = item;
  const objects = [{ kind, name, namespace, finalizers: allFinalizers }];
  const idle = served.find(
    ({ finalizer, by }) =>
      !by.some(({ running }) => running) &&
      ((by.length > 0 && kind === "Namespace") || isOperators(item, finalizer, state)),
  );
  // One that can still be repaired is the shorter way.
  const down = idle?.by.find(({ operator }) => !isClosed(state, operator.namespace)) ?? idle?.by[0];
  const lost = down !== undefined && isClosed(state, down.operator.namespace);
  const gone = idle && !down && state.operators.readFailures.length === 0;
  if (terminatingMs === undefined) {
    if (!idle || (!gone && !down)) return undefined;
    return {
      cause: { type: "unserved-finalizer", finalizer: idle.finalizer },
      level: "later",
      objects,
      evidence: down?.troubles ?? [],
      repair: [down && !lost ? revive(down.operator) : beforeDeletion(item, lost, state)],
    };
  }

  const stuck = (cause: Cause, repair: Repair[]): Diagnosis => ({ cause, level: "stuck", objects, evidence, repair });
  const rescue = (finalizer: string): Repair[] => [
    { type: "rescue-chart", namespace: homeOf(item) },
    { type: "remove-finalizer", finalizer, namespace: homeOf(item) },
  ];
  const webhook = state.deadWebhooks.find((dead) => intercepts(dead.webhook, resource));
  if (webhook) return webhookDiagnosis(state, webhook, "stuck", objects);
  const crd = gone && state.crds.find((one) => one.resource === resource);
  const extension = crd && extensionOf(crd.manifest.metadata);
  if (gone && extension)
    return stuck(
      { type: "operator-gone", finalizer: idle.finalizer, extension },
      rescue(idle.finalizer).with(0, { type: "rescue-without-olm", namespace: homeOf(item) }),
    );
  if (gone) return stuck({ type: "operator-gone", finalizer: idle.finalizer }, rescue(idle.finalizer));
  if (idle && down) {
    const { operator, troubles } = down;
    const repair = lost ? rescue(idle.finalizer) : [revive(operator), ...logsOf(down)];
    return {
      ...stuck({ type: "operator-not-ready", operator, namespaceTerminating: lost }, repair),
      evidence: troubles,
    };
  }
  const examinations: Examination[] = [
    { type: "describe", resource, name, namespace },
    ...served.flatMap(({ by }) => by.flatMap(logsOf).slice(0, 1)),
  ];
  if (evidence.some(({ type }) => type === "condition"))
    return stuck(
      { type: "finalizer-failing", finalizers: item.finalizers },
      examinations.map((examination) => ({ type: "clear-condition", examination })),
    );
  // A controller may rightly wait until the Namespace or the CRD is empty.
  if (terminatingMs <= patienceMs || finalized.emptying) return undefined;
  // A rescue would refuse the others.
  const removable = served.filter(({ finalizer }) => !looksBuiltIn(finalizer, resource));
  const lastResorts = state.operators.readFailures.length > 0 ? [] : removable.map((one) => lastResort(item, one));
  const unclaimed = lastResorts.find(({ type }) => type === "remove-unclaimed");
  if (kind === "Namespace" && unclaimed)
    return stuck({ type: "namespace-finalizer", finalizer: unclaimed.finalizer }, [unclaimed]);
  return stuck({ type: "unknown", of: "objects" }, [...examinations, ...lastResorts]);
}

function revive(operator: Operator): Repair {
  return { type: operator.stopped ? "start-operator" : "repair-operator", operator };
}

/** Without a pod, `kubectl logs` only waits and fails. */
function logsOf({ operator, troubles }: OperatorStatus): Examination[] {
  return operator.stopped || troubles.some(({ type }) => type === "no-pod") ? [] : [{ type: "logs", operator }];
}

/** For a living object whose operator cannot be repaired. */
function beforeDeletion(item: Item, operatorLost: boolean, state: ClusterState): Repair {
  const namespace = homeOf(item);
  // The namespace guard may be holding it back.
  if (item.namespace && isClosed(state, item.namespace)) return { type: "rescue-chart", namespace };
  const closed = operatorLost || isTerminatingKind(state, item.resource) || (namespace && isClosed(state, namespace));
  return closed ? { type: "rescue-once-deleted", namespace } : { type: "reinstall-first" };
}

/** For a finalizer that stays with no sign why. */
function lastResort(item: Item, { finalizer, by }: FinalizedObject["served"][number]): Repair & { finalizer: string } {
  const type = by.some(({ running }) => running) ? "remove-retired" : "remove-unclaimed";
  return { type, finalizer, namespace: homeOf(item) };
}

/** A finalizer on a built-in object may be a cloud's, whose controller runs outside the cluster. */
function isOperators({ resource }: Item, finalizer: string, { crds }: ClusterState): boolean {
  return (
    !isBuiltInGroup(splitResource(resource).group) || crds.some(({ group }) => domainOf(group) === domainOf(finalizer))
  );
}

/** A later Kubernetes may have more finalizers than we know: under one of its own names, on one of its own kinds. */
export function looksBuiltIn(finalizer: string, resource: string): boolean {
  const ownNames =
    /^((batch|service|resource)\.)?kubernetes\.io\/|^([\w-]+\.)?apiextensions\.k8s\.io(\/|$)|^(networking|scheduling|storage|resource)\.k8s\.io\//;
  return ownNames.test(finalizer) && isBuiltInGroup(splitResource(resource).group);
}
