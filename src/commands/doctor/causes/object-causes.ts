import { isBuiltInGroup } from "../../detect/kinds/api-groups.ts";
import type { Evidence } from "../../diagnose/evidence.ts";
import { type DeadWebhook, intercepts } from "../../diagnose/webhooks.ts";
import { domainOf } from "../../model/finalizer.ts";
import type { Item } from "../../model/item.ts";
import { type NameWithFinalizers, splitResource } from "../../model/kube-object.ts";
import type { ClusterState } from "./cluster-state.ts";
import type { Cause, Diagnosis, Examination, Repair } from "./diagnosis.ts";
import type { OperatorStatus } from "./operator-search.ts";

/** One object with finalizers, and what is known about them. */
export interface FinalizedObject {
  item: Item;
  /** Those that Kubernetes serves too. */
  allFinalizers?: string[];
  /** How long ago its deletion began. Absent while it lives. */
  terminatingMs?: number;
  /** For each finalizer, the workloads that could run it. */
  served: { finalizer: string; by: OperatorStatus[] }[];
  /** Its failing conditions and warning events. */
  evidence: Evidence[];
}

/** Finalizers take their time. Only after this is a delete without a known cause called stuck. */
export const patienceMs = 60_000;

export function webhookDiagnosis(
  dead: DeadWebhook,
  level: Diagnosis["level"],
  objects: NameWithFinalizers[],
): Diagnosis {
  const repair: Repair[] = [{ type: "revive-webhook", name: dead.configuration }];
  return { cause: { type: "dead-webhook", dead }, level, objects, evidence: [], repair };
}

/** Why this object is stuck or will be, if it is. The first cause that holds is the one to clear first. */
export function diagnoseObject(
  { item, allFinalizers, terminatingMs, served, evidence }: FinalizedObject,
  state: ClusterState,
): Diagnosis | undefined {
  const { kind, name, namespace, resource } = item;
  const objects = [{ kind, name, namespace, finalizers: allFinalizers }];
  const idle = served.find(
    ({ finalizer, by }) => !by.some(({ running }) => running) && isOperators(item, finalizer, state),
  );
  const [down] = idle?.by ?? [];
  const gone = idle && !down && state.operators.readFailures.length === 0;
  if (terminatingMs === undefined) {
    if (!idle || (!gone && !down)) return undefined;
    return {
      cause: { type: "unserved-finalizer", finalizer: idle.finalizer },
      level: "later",
      objects,
      evidence: down?.troubles ?? [],
      repair: [down ? { type: "repair-operator", operator: down.operator } : { type: "reinstall-first" }],
    };
  }

  const stuck = (cause: Cause, repair: Repair[]): Diagnosis => ({ cause, level: "stuck", objects, evidence, repair });
  const rescue = (finalizer: string): Repair[] => [
    { type: "rescue-chart", namespace },
    { type: "remove-finalizer", finalizer, namespace },
  ];
  const webhook = state.deadWebhooks.find((dead) => intercepts(dead.webhook, resource));
  if (webhook) return webhookDiagnosis(webhook, "stuck", objects);
  if (gone) return stuck({ type: "operator-gone", finalizer: idle.finalizer }, rescue(idle.finalizer));
  if (idle && down) {
    const { operator, troubles } = down;
    const namespaceTerminating = state.namespaces.some(
      ({ metadata }) => metadata.name === operator.namespace && metadata.deletionTimestamp,
    );
    const repair: Repair[] = namespaceTerminating
      ? rescue(idle.finalizer)
      : [
          { type: "repair-operator", operator },
          { type: "logs", operator },
        ];
    return { ...stuck({ type: "operator-not-ready", operator, namespaceTerminating }, repair), evidence: troubles };
  }
  const examinations: Examination[] = [
    { type: "describe", resource, name, namespace },
    ...served.flatMap(({ by }) => by.slice(0, 1).map(({ operator }): Examination => ({ type: "logs", operator }))),
  ];
  if (evidence.some(({ type }) => type === "condition"))
    return stuck(
      { type: "finalizer-failing", finalizers: item.finalizers },
      examinations.map((examination) => ({ type: "clear-condition", examination })),
    );
  return terminatingMs > patienceMs ? stuck({ type: "unknown", of: "objects" }, examinations) : undefined;
}

/** A finalizer on a built-in object may be a cloud's, whose controller runs outside the cluster. */
function isOperators({ resource }: Item, finalizer: string, { crds }: ClusterState): boolean {
  return (
    !isBuiltInGroup(splitResource(resource).group) || crds.some(({ group }) => domainOf(group) === domainOf(finalizer))
  );
}
