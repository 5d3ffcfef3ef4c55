import type { Assessment } from "../../../drain/decide/assess.ts";
import { goes } from "../../../drain/decide/verdict.ts";
import type { DrainEvent } from "../../../drain/outcome.ts";
import type { Cluster } from "../../../kube/cluster.ts";
import { type Edge, ranks } from "../../../model/order/order.ts";
import { fullNameOf } from "../../../model/plan.ts";
import { findDependents } from "../../drain/dependents.ts";
import { type DrainPlan, isClear } from "../../drain/plan.ts";
import { removedBy } from "../../drain/removed-earlier.ts";
import type { Target, TargetName } from "../../drain/target.ts";
import { foreignDrainsOf } from "../namespace/foreign-drain.ts";
import { planUninstall, type UninstallPlan } from "../plan.ts";
import type { UninstallOptions } from "../steps.ts";
import { type EarlyDrain, planEarlyDrain } from "./early-drain.ts";
import { isPastHelm, kindsServedBy, type Member, memberOf, removalsOf } from "./member.ts";
import { inUninstallOrder } from "./order.ts";
import { isOutOfTurn, leftTo, sharedDrainOf } from "./shared-drain.ts";
import { emptiedFor, optionsInTurn } from "./turn.ts";

/** What one run would do now. Making it changes nothing. */
export interface StackPlan {
  /** In the order in which they go. */
  members: Member[];
  drains: { drain: EarlyDrain; plan: DrainPlan }[];
  /** One for each member, or for each before the one that is refused. */
  releases: { member: Member; plan: UninstallPlan }[];
  refused?: Refused;
}

export interface Refused {
  name: TargetName;
  target?: Target;
  drain: DrainPlan;
}

type OnEvent = (event: DrainEvent) => void;

/** Orders and judges the whole. A release that blocks another goes before it, if it is in the stack or may be added. */
export async function planStack(
  cluster: Cluster,
  given: Member[],
  options: UninstallOptions,
  onEvent: OnEvent,
): Promise<StackPlan> {
  const members = [...given];
  const learnt: Edge[] = [];
  for (;;) {
    const plan = await judgeInOrder(cluster, inUninstallOrder(members, learnt), options, onEvent);
    const { refused } = plan;
    if (!refused?.target || (members.length === 1 && !options.withDependents)) return plan;
    const to = fullNameOf(refused.target.release);
    const known = learnt.length;
    const read = members.map(({ target }) => target);
    for (const { target } of await findDependents(cluster.client, refused.drain.preview.assessment, read)) {
      const from = fullNameOf(target.release);
      const isMember = members.some((member) => fullNameOf(member.target.release) === from);
      if (learnt.some((edge) => edge.from === from && edge.to === to) || !(isMember || options.withDependents))
        continue;
      if (!isMember) members.push(await memberOf(cluster.client, target, options.policy, true));
      learnt.push({ from, to, rank: ranks.declared });
    }
    if (learnt.length === known) return plan;
  }
}

/** Judges each step as if those before it had run. */
async function judgeInOrder(
  cluster: Cluster,
  members: Member[],
  options: UninstallOptions,
  onEvent: OnEvent,
): Promise<StackPlan> {
  const { drains, refused } = await judgeEarlyDrains(cluster, members, options, onEvent);
  const stack: StackPlan = { members, drains, releases: [], refused };
  if (refused) return stack;
  const uids = drains.flatMap(({ plan }) => drainedBy(plan));
  for (const [turn, member] of members.entries()) {
    const removed = removalsOf(
      members.slice(0, turn).filter((earlier) => !isPastHelm(earlier)),
      uids,
    );
    const inTurn = optionsInTurn(members, member, options, removedBy(removed));
    const plan = await planUninstall(cluster, member.target, inTurn, onEvent, member.engine);
    const { drain } = plan;
    if (drain && isRefused(drain))
      return { ...stack, refused: { name: member.target.name, target: member.target, drain } };
    stack.releases.push({ member, plan });
    for (const judgement of drain?.preview.assessment.judgements ?? [])
      if (goes(judgement) || judgement.doomed) uids.push(judgement.item.uid);
  }
  return stack;
}

/**
 * What other namespaces' operators finalize goes first. What an operator of the stack may need of that goes after its
 * drain. Otherwise an operator drains early only if its objects would not go in order release by release.
 */
async function judgeEarlyDrains(
  cluster: Cluster,
  stack: Member[],
  options: UninstallOptions,
  onEvent: OnEvent,
): Promise<Pick<StackPlan, "drains" | "refused">> {
  const members = stack.filter((member) => !isPastHelm(member));
  const drains: StackPlan["drains"] = [];
  const judge = async (drain: EarlyDrain): Promise<StackPlan["drains"][number]> => {
    const drained = removedBy(
      removalsOf(
        [],
        drains.flatMap(({ plan }) => drainedBy(plan)),
      ),
    );
    return { drain, plan: await planEarlyDrain(cluster, drain, options, onEvent, drained) };
  };
  const refusal = ({ drain: { name, target }, plan }: StackPlan["drains"][number]) => ({
    drains,
    refused: { name, target, drain: plan },
  });
  const foreign =
    options.namespace && (await foreignDrainsOf(cluster.client, options.namespace, stack, options.policy));
  if (foreign) {
    const first = await judge(foreign.first);
    // What blocks it now may go with an operator's drain.
    if (first.plan.preview.status !== "blocked" && isRefused(first.plan)) return refusal(first);
    if (!isRefused(first.plan)) drains.push(first);
  }
  const ahead = drains.length;
  const drained = new Set(drains.flatMap(({ plan }) => drainedBy(plan)));
  const last = foreign?.uids.some((uid) => !drained.has(uid)) ? foreign.last : undefined;

  const operators = members.filter((member) => kindsServedBy(member).length > 0);
  const shares = (operator: Member): boolean => members.some((other) => leftTo(operator, other).length > 0);
  const early = last ? operators : operators.slice(0, operators.findLastIndex(shares) + 1);
  const assessments = new Map<Member, Assessment>();
  for (const operator of early) {
    const judged = await judge(sharedDrainOf(operator, members, emptiedFor(operator, options)));
    if (isRefused(judged.plan)) return refusal(judged);
    drains.push(judged);
    assessments.set(operator, judged.plan.preview.assessment);
  }
  if (last) {
    const judged = await judge(last);
    if (isRefused(judged.plan)) return refusal(judged);
    drains.push(judged);
  } else if (![...assessments].some(([operator, assessment]) => isOutOfTurn(assessment, operator, members))) {
    drains.length = ahead;
  }
  return { drains: drains.filter(({ plan }) => drainedBy(plan).length > 0) };
}

function drainedBy({ preview }: DrainPlan): string[] {
  return preview.assessment.going.map(({ item }) => item.uid);
}

export function isRefused({ preview, missingRights }: DrainPlan): boolean {
  return !isClear(preview) || missingRights.length > 0;
}
