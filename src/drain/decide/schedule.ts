import { groupBy, unique } from "../../collections.ts";
import { type Edge, type Order, orderOf, ranks } from "../../model/order/order.ts";
import type { Plan, PlannedKind } from "../../model/plan.ts";
import type { Link } from "./links.ts";
import type { Judgement } from "./verdict.ts";

export interface Schedule {
  order: Order;
  /** Kinds that have an edge to or from another kind that has objects to drain. */
  connected: Set<string>;
  /** Kinds that the configuration or the catalog puts before another. */
  awaited: Set<string>;
}

export function plannedEdges({ kinds, carriers }: Pick<Plan, "kinds" | "carriers">): Edge[] {
  const all: Pick<PlannedKind, "resource" | "before" | "refersTo">[] = [...kinds, ...carriers];
  return all.flatMap(({ resource: from, before = [], refersTo = [] }) => [
    ...before.map((to) => ({ from, to, rank: ranks.declared })),
    ...refersTo.map((to) => ({ from, to, rank: ranks.schema })),
  ]);
}

/** Edges that the objects to drain show. What an owner owns counts as part of that owner. */
export function liveEdges(plan: Plan, going: Judgement[], links: Link[]): Edge[] {
  const byUid = new Map(going.map((target) => [target.item.uid, target]));
  const edges = new Map<string, Edge>();
  const add = (from: string, to: string, rank: number): void => {
    if (from !== to) edges.set(`${from} ${to} ${rank}`, { from, to, rank });
  };
  for (const { from, to, certainty, rank } of links) {
    const source = byUid.get(from.uid);
    // An object without a finalizer needs nothing as it goes, so a guess must not put it first.
    if (!source || (!source.hangs && (certainty !== "certain" || rank === ranks.faint))) continue;
    const target = byUid.get(to.find(({ uid }) => byUid.has(uid))?.uid ?? "");
    if (target) add(source.goesWith, target.goesWith, rank);
  }
  const owned = new Map(
    going
      .filter(({ item, goesWith }) => item.resource !== goesWith)
      .map((target) => [`${target.item.resource} ${target.goesWith}`, target]),
  );
  for (const { item, goesWith } of owned.values()) {
    for (const { from, to, rank } of plannedEdges(plan)) {
      if (from === item.resource) add(goesWith, to, Math.max(rank, ranks.certain));
      if (to === item.resource) add(from, goesWith, Math.max(rank, ranks.certain));
    }
  }
  const hanging = new Set(going.filter(({ hangs }) => hangs).map(({ goesWith }) => goesWith));
  for (const { resource, namedAfter = [] } of plan.kinds)
    if (hanging.has(resource)) for (const to of namedAfter) add(resource, to, ranks.faint);
  // Of two kinds that refer to one thing, that with no finalizer may be a part of it which the other needs.
  const known = [...plannedEdges(plan), ...edges.values()];
  for (const { from, to } of known.filter((edge) => hanging.has(edge.from))) {
    for (const other of known) if (other.to === to && !hanging.has(other.from)) add(from, other.from, ranks.faint);
  }
  return [...edges.values()];
}

export function scheduleOf(edges: Edge[], kinds: Set<string>): Schedule {
  const order = orderOf(edges);
  const pairs = [
    ...edges.map(({ from, to }) => [from, to]),
    ...[...order].flatMap(([to, earlier]) => [...earlier].map((from) => [from, to])),
  ];
  return {
    order,
    awaited: new Set(edges.flatMap(({ from, rank }) => (rank === ranks.declared ? from : []))),
    connected: new Set(pairs.filter((pair) => pair.every((kind) => kinds.has(kind as string))).flat() as string[]),
  };
}

/**
 * What has a finalizer or an edge goes first, and then the release's carriers. What has neither goes after those, since
 * others may need it, and a stall can be undone where a delete cannot.
 */
function stageOf({ item, hangs, goesWith, late }: Judgement, { connected, awaited }: Schedule): number {
  // A claim stays until the pods that mount it are gone, and those may belong to a later step.
  if (item.bystander && item.finalizers.includes("kubernetes.io/pvc-protection")) return 3;
  // An object whose finalizer waits for a carrier would never let that have its turn.
  if (late === "carrier" && awaited.has(goesWith)) return 0;
  if (late) return late === "carrier" ? 1 : 3;
  return hangs || connected.has(goesWith) ? 0 : 2;
}

/** Those of the remaining objects whose turn has come. */
export function dueOf(remaining: Judgement[], schedule: Schedule): Judgement[] {
  const stages = groupBy(remaining, (target) => stageOf(target, schedule));
  const first = Math.min(...stages.keys());
  const early = stages.get(first) ?? [];
  if (first > 0) return early;
  const kinds = unique(early.map(({ goesWith }) => goesWith));
  const due = kinds.filter((kind) => !kinds.some((other) => schedule.order.get(kind)?.has(other)));
  return early.filter(({ goesWith }) => due.includes(goesWith));
}

/** All objects in the order in which they would go. */
export function inSteps(going: Judgement[], schedule: Schedule): Judgement[][] {
  const steps: Judgement[][] = [];
  for (let rest = going; rest.length > 0; ) {
    const step = new Set(dueOf(rest, schedule));
    steps.push([...step]);
    rest = rest.filter((target) => !step.has(target));
  }
  return steps;
}
