import type { Edge } from "../../model/order.ts";
import type { Plan } from "../../model/plan.ts";
import { type Harm, harmsOf } from "./blockers.ts";
import { linksOf } from "./links.ts";
import { liveEdges, plannedEdges, type Schedule, scheduleOf } from "./schedule.ts";
import type { World } from "./snapshot.ts";
import { type Departed, goes, type Judgement, judge } from "./verdict.ts";

export interface Assessment {
  world: World;
  judgements: Judgement[];
  /** What is deleted or awaited. */
  targets: Judgement[];
  harms: Harm[];
  edges: Edge[];
  schedule: Schedule;
}

/** Every decision of one round. It reads nothing and changes nothing. */
export function assess(plan: Plan, world: World, departed?: Departed): Assessment {
  const judgements = judge(plan, world, departed);
  const links = linksOf(world.items);
  const targets = judgements.filter(goes);
  const edges = [...plannedEdges(plan), ...liveEdges(plan, targets, links)];
  const schedule = scheduleOf(edges, new Set(targets.map(({ goesWith }) => goesWith)));
  return { world, judgements, targets, harms: harmsOf(plan, world, judgements, links), edges, schedule };
}
