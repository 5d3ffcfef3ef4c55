import { mapParallel } from "../collections.ts";
import { findOperators, type Operator } from "../drain/observe/operators.ts";
import type { Report } from "../drain/outcome.ts";
import type { Client } from "../kube/client.ts";
import type { Item } from "../model/item.ts";
import type { Plan } from "../model/plan.ts";
import { evidenceOn, orExcuse, podTroubles } from "./evidence.ts";
import { describeDeadWebhook, findDeadWebhooks, intercepts, type Webhook } from "./webhooks.ts";

export const mostReported = 20;

export interface Left {
  item: Item;
  path: string;
  /** What the drain itself saw, such as a refused delete. */
  note?: string;
}

/** Gathers why objects are still there. */
export async function reportOn(
  client: Client,
  plan: Pick<Plan, "operators" | "release" | "visible">,
  lastSeen: Operator[],
  left: Left[],
  untouched: number,
): Promise<Report> {
  const shown = left.slice(0, mostReported);
  const inTheWay = (webhook: Webhook): boolean => shown.some(({ item }) => intercepts(webhook, item.resource));
  const live = await findOperators(client, plan).catch(() => lastSeen);
  const [objects, operators, webhooks] = await Promise.all([
    mapParallel(shown, mostReported, async ({ item, path, note }) => ({
      item,
      evidence: [...(note ? [note] : []), ...(await evidenceOn(client, item, path))],
    })),
    mapParallel(plan.operators, 8, async (planned): Promise<Report["operators"][number]> => {
      const operator = live.find(
        ({ name, kind, namespace }) =>
          name === planned.name && kind === planned.kind && namespace === planned.namespace,
      );
      if (!operator) return { operator: planned, state: "gone", evidence: [] };
      return {
        operator: planned,
        state: operator.ready ? "ready" : "not ready",
        evidence: await podTroubles(client, operator),
      };
    }),
    plan.visible
      ? []
      : orExcuse(
          "the webhooks",
          findDeadWebhooks(client, inTheWay).then((dead) => dead.map(describeDeadWebhook)),
        ),
  ]);
  return { objects, total: left.length, untouched, operators, webhooks };
}
