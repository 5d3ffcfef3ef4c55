import { distinct } from "../collections.ts";
import { messageOf } from "../failure.ts";
import type { Client } from "../kube/client.ts";
import { events, pathOf, pathOfItem } from "../kube/paths.ts";
import type { Item } from "../model/item.ts";
import type { Condition, KubeObject } from "../model/kube-object.ts";
import type { DeadWebhook } from "./webhooks.ts";

/** One thing that is known about why something stays. A `message` is the cluster's, and is only ever shown. */
export type Evidence =
  | { type: "condition"; condition: Condition }
  | { type: "event"; event: Condition }
  | { type: "no-pod" }
  /** Of a kind whose operator is another release. */
  | { type: "no-operator" | "operator-unseen" }
  | { type: "unscheduled"; pod: string; condition: Condition }
  /** Without a `state` it runs. */
  | { type: "container"; pod: string; container: string; state?: Condition; restarts: number }
  | { type: "dead-webhook"; dead: DeadWebhook }
  | { type: "recreated"; creator?: string }
  | { type: "delete-refused" | "request-failed" | "quoted"; message: string }
  | { type: "unreadable"; what: Unreadable; message: string };

export type Unreadable = "status" | "events" | "pods" | "webhooks";

/** A diagnosis is given whatever fails on the way, and says what it could not see. */
export function orUnreadable(what: Unreadable, reading: Promise<Evidence[]>): Promise<Evidence[]> {
  return reading.catch((error: unknown) => [{ type: "unreadable", what, message: messageOf(error) }]);
}

/** Without times and counts, so that the same fault on many objects is the same value. */
export function essenceOf({ type, status, reason, message }: Condition): Condition {
  return { type, status, reason, message };
}

/** Conditions that report a fault. Some, like Strimzi's NotReady, do so by being true. */
export function failingConditions(object: KubeObject | undefined): Evidence[] {
  const conditions = (object?.status as { conditions?: Condition[] } | undefined)?.conditions;
  return (Array.isArray(conditions) ? conditions : [])
    .filter(
      (condition) =>
        condition?.status ===
        (/NotReady|Error|Fail|Degraded|Blocked|Stalled|Remaining/.test(String(condition?.type)) ? "True" : "False"),
    )
    .map((condition) => ({ type: "condition", condition: essenceOf(condition) }));
}

/** What an object says of itself, and the warnings recorded about it. */
export async function evidenceOn(client: Client, item: Item): Promise<Evidence[]> {
  const query = { fieldSelector: `involvedObject.uid=${item.uid},type=Warning` };
  const warnings = client.list(
    pathOf(events, item.namespace ?? "default"),
    (event: Condition): Evidence => ({ type: "event", event: essenceOf(event) }),
    { query, once: true },
  );
  const found = await Promise.all([
    orUnreadable("status", client.find(pathOfItem(item), { once: true }).then(failingConditions)),
    orUnreadable(
      "events",
      warnings.then((all) => distinct(all).slice(-3)),
    ),
  ]);
  return found.flat();
}
