import { type Item, isHeld } from "../../model/item.ts";
import type { Edge } from "../../model/order/order.ts";
import type { Plan } from "../../model/plan.ts";
import { type Harm, harmsOf } from "./blockers.ts";
import { judge } from "./judge.ts";
import { linksOf } from "./links.ts";
import { liveEdges, plannedEdges, type Schedule, scheduleOf } from "./schedule.ts";
import { kindOf, type Snapshot } from "./snapshot.ts";
import { goes, type Judgement } from "./verdict.ts";

export interface Assessment {
  plan: Plan;
  snapshot: Snapshot;
  judgements: Judgement[];
  /** What is deleted or awaited. */
  going: Judgement[];
  /** What goes only with Helm's deletes, and has a finalizer. */
  afterHelm: Item[];
  harms: Harm[];
  edges: Edge[];
  schedule: Schedule;
}

/** Every decision of one round. It reads nothing and changes nothing. */
export function assess(plan: Plan, snapshot: Snapshot, judged = judge(plan, snapshot)): Assessment {
  const links = linksOf(snapshot.items.filter((item) => kindOf(plan, item)));
  const harms = harmsOf(plan, snapshot, judged, links);
  const harmed = new Set(harms.map(({ item }) => item));
  const judgements = judged.filter(
    (judgement) => !judgement.item.bystander || goes(judgement) || harmed.has(judgement.item),
  );
  const going = judgements.filter(goes);
  const edges = [...plannedEdges(plan), ...liveEdges(plan, going, links)];
  const schedule = scheduleOf(edges, new Set(going.map(({ goesWith }) => goesWith)));
  const afterHelm = judged.filter(({ doomed, item }) => doomed && isHeld(item)).map(({ item }) => item);
  return { plan, snapshot, judgements, going, afterHelm, harms, edges, schedule };
}

export function blockersOf({ harms }: Assessment): Harm[] {
  return harms.filter(({ blocks }) => blocks);
}
