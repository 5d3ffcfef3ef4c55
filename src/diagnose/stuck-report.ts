import { mapParallel } from "../collections.ts";
import type { Client } from "../kube/client.ts";
import type { Item } from "../model/item.ts";
import type { ObjectName } from "../model/kube-object.ts";
import type { Operator } from "../model/operator.ts";
import type { Plan } from "../model/plan.ts";
import { type Evidence, evidenceOn, orUnreadable } from "./evidence.ts";
import { podTroubles } from "./pod-troubles.ts";
import { findDeadWebhooks, intercepts, type Webhook } from "./webhooks.ts";

export const mostReported = 20;

export interface StuckObject {
  item: Item;
  evidence: Evidence[];
}

export interface StuckReport {
  /** The first objects that are left, each with what is known about it. */
  objects: StuckObject[];
  total: number;
  /** Objects that were not deleted because their turn never came. */
  untouched: number;
  operators: { operator: ObjectName; state: "ready" | "not ready" | "gone" | "unreadable"; evidence: Evidence[] }[];
  webhooks: Evidence[];
}

/** Gathers why objects are still there, beyond what is known of each. `live` are the plan's operators that exist. */
export async function reportOn(
  client: Client,
  plan: Pick<Plan, "operators" | "visible">,
  live: Operator[],
  left: StuckObject[],
  untouched: number,
): Promise<StuckReport> {
  const shown = left.slice(0, mostReported);
  const inTheWay = (webhook: Webhook): boolean => shown.some(({ item }) => intercepts(webhook, item.resource));
  const [objects, operators, webhooks] = await Promise.all([
    mapParallel(shown, mostReported, async ({ item, evidence }) => ({
      item,
      evidence: [...evidence, ...(await evidenceOn(client, item))],
    })),
    mapParallel(plan.operators, 8, async (planned): Promise<StuckReport["operators"][number]> => {
      const operator = live.find(
        ({ name, kind, namespace }) =>
          name === planned.name && kind === planned.kind && namespace === planned.namespace,
      );
      if (!operator || planned.unread)
        return { operator: planned, state: operator ? "unreadable" : "gone", evidence: [] };
      return {
        operator: planned,
        state: operator.ready ? "ready" : "not ready",
        evidence: await podTroubles(client, operator),
      };
    }),
    plan.visible
      ? []
      : orUnreadable(
          "webhooks",
          findDeadWebhooks(client, inTheWay).then((found) => found.map((dead) => ({ type: "dead-webhook", dead }))),
        ),
  ]);
  return { objects, total: left.length, untouched, operators, webhooks };
}
