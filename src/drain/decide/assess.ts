import type { Edge } from "../../model/order.ts";
import type { Plan } from "../../model/plan.ts";
import { type Harm, harmsOf } from "./blockers.ts";
import { type Departed, judge } from "./judge.ts";
import { linksOf } from "./links.ts";
import { liveEdges, plannedEdges, type Schedule, scheduleOf } from "./schedule.ts";
import type { Snapshot } from "./snapshot.ts";
import { goes, type Judgement } from "./verdict.ts";

export interface Assessment {
  snapshot: Snapshot;
  judgements: Judgement[];
  /** What is deleted or awaited. */
  going: Judgement[];
  harms: Harm[];
  edges: Edge[];
  schedule: Schedule;
}

/** Every decision of one round. It reads nothing and changes nothing. */
export function assess(plan: Plan, snapshot: Snapshot, departed?: Departed): Assessment {
  const judgements = judge(plan, snapshot, departed);
  const links = linksOf(snapshot.items);
  const going = judgements.filter(goes);
  const edges = [...plannedEdges(plan), ...liveEdges(plan, going, links)];
  const schedule = scheduleOf(edges, new Set(going.map(({ goesWith }) => goesWith)));
  return { snapshot, judgements, going, harms: harmsOf(plan, snapshot, judgements, links), edges, schedule };
}
