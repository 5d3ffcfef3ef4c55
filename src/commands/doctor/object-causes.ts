import { isBuiltInGroup } from "../../detect/kinds/api-groups.ts";
import { type DeadWebhook, describeDeadWebhook, intercepts } from "../../diagnose/webhooks.ts";
import { kubectlOn } from "../../drain/remedies.ts";
import { domainOf } from "../../model/finalizer.ts";
import type { Item } from "../../model/item.ts";
import { displayName, splitResource } from "../../model/kube-object.ts";
import { shellWord } from "../../text.ts";
import type { ClusterState } from "./cluster-state.ts";
import type { Diagnosis } from "./diagnosis.ts";
import type { OperatorStatus } from "./operator-search.ts";

/** One object with finalizers, and what is known about them. */
export interface Case {
  item: Item;
  /** Those that Kubernetes serves too. */
  allFinalizers?: string[];
  /** How long ago its deletion, or its namespace's, began. Absent while it lives. */
  dyingMs?: number;
  servers: { finalizer: string; servers: OperatorStatus[] }[];
  /** Its failing conditions and warning events. */
  evidence: string[];
}

/** Finalizers take their time. Only after this is a delete without a known cause called stuck. */
export const patienceMs = 60_000;

export function webhookDiagnosis(dead: DeadWebhook, level: Diagnosis["level"]): Diagnosis {
  return {
    cause: "dead-webhook",
    level,
    summary: `The ${describeDeadWebhook(dead)}, so updates and deletes are refused`,
    objects: [],
    evidence: [],
    repair: [`bring its pods back, or if it is gone for good: kubectl delete ${shellWord(dead.configuration)}`],
  };
}

/** Why this object is stuck or will be, if it is. The first cause that holds is the one to clear first. */
export function causeOf(
  { item, allFinalizers, dyingMs, servers, evidence }: Case,
  state: ClusterState,
): Diagnosis | undefined {
  const objects = [{ kind: item.kind, name: item.name, namespace: item.namespace, finalizers: allFinalizers }];
  const where = item.namespace ? `-n ${shellWord(item.namespace)}` : "-A";
  const rescue = (finalizer: string): string[] => [
    `run the operator again for a moment: helm finalizer-guard rescue --chart CHART ${where}`,
    ...(dyingMs === undefined
      ? []
      : [
          `last resort, which leaks what it cleans up: helm finalizer-guard rescue --remove-finalizer ${shellWord(finalizer)} ${where}`,
        ]),
  ];
  const idle = servers.find(
    (need) => !need.servers.some(({ running }) => running) && isOperators(item, need.finalizer, state),
  );
  const [down] = idle?.servers ?? [];
  const gone = idle && !down && state.operators.readFailures.length === 0;
  if (dyingMs === undefined) {
    if (!gone && !down) return undefined;
    const summary = `No running operator serves the finalizer ${idle?.finalizer}, so deleting these would hang`;
    return {
      cause: "unserved-finalizer",
      level: "later",
      summary,
      objects,
      evidence: down?.troubles ?? [],
      repair: down ? [describeCommand(down)] : ["install the operator again before deleting them"],
    };
  }

  const stuck = { level: "stuck" as const, objects, evidence };
  const webhook = state.deadWebhooks.find((dead) => intercepts(dead.webhook, item.resource));
  if (webhook) return { ...webhookDiagnosis(webhook, "stuck"), objects };
  if (gone)
    return {
      ...stuck,
      cause: "operator-gone",
      summary: `No workload is left that could run the finalizer ${idle.finalizer}`,
      repair: rescue(idle.finalizer),
    };
  if (idle && down) {
    const noRestart = state.namespaces.some(
      ({ metadata }) => metadata.name === down.operator.namespace && metadata.deletionTimestamp,
    );
    return {
      ...stuck,
      cause: "operator-not-ready",
      summary: `The operator, ${displayName(down.operator)}, is not running${noRestart ? ", and no pod can start in its terminating namespace" : ""}`,
      evidence: down.troubles,
      repair: noRestart ? rescue(idle.finalizer) : [describeCommand(down), logsCommand(down)],
    };
  }
  const repair = [
    kubectlOn("describe", item.resource, item),
    ...servers.flatMap((need) => need.servers.slice(0, 1).map(logsCommand)),
  ];
  if (evidence.some((line) => line.startsWith("condition"))) {
    return {
      ...stuck,
      cause: "finalizer-failing",
      summary: `The finalizer ${item.finalizers.join(", ")} is failing`,
      repair: repair.map((command) => `clear what the condition names; for more: ${command}`),
    };
  }
  return dyingMs > patienceMs
    ? {
        ...stuck,
        cause: "unknown",
        summary: `These have been terminating for over a minute, and nothing shows why`,
        repair,
      }
    : undefined;
}

/** A finalizer on a built-in object may be a cloud's, whose controller runs outside the cluster. */
function isOperators({ resource }: Item, finalizer: string, { crds }: ClusterState): boolean {
  return (
    !isBuiltInGroup(splitResource(resource).group) || crds.some(({ group }) => domainOf(group) === domainOf(finalizer))
  );
}

function describeCommand({ operator }: OperatorStatus): string {
  return `repair the operator: ${kubectlOn("describe", operator.kind.toLowerCase(), operator)}`;
}

function logsCommand({ operator: { kind, name, namespace } }: OperatorStatus): string {
  return `kubectl logs ${shellWord(`${kind.toLowerCase()}/${name}`)} -n ${shellWord(namespace)}`;
}
