import type { Item } from "../model/item.ts";
import type { ObjectName } from "../model/kube-object.ts";
import { isSomeoneElse, type Owner } from "../model/owner.ts";
import { type Scope, scopes } from "../model/plan.ts";
import { type Assessment, assess, blockersOf } from "./decide/assess.ts";
import type { Harm } from "./decide/blockers.ts";
import { inSteps } from "./decide/schedule.ts";
import type { Judgement } from "./decide/verdict.ts";
import type { Outcome } from "./outcome.ts";

export type Remedy =
  | { type: "repair-operator" | "start-operator" | "restore-operator"; operator: ObjectName }
  | { type: "examine-object" | "deploy-keep" | "disown"; item: Item }
  /** In the order in which they may go. */
  | { type: "delete-objects"; items: Item[] }
  | { type: "remove-deployer"; owner: Owner }
  | ({ type: "widen-scope" } & Widening)
  | { type: "install-operator"; resource: string }
  | { type: "allow-stranding" | "one-at-a-time" | "trust-operator" };

export interface Widening {
  scope: Scope;
  includeOlder: boolean;
}

/** A command has to fit into a pod's termination message, beside others. */
const mostCharacters = 1000;

/** The ways on from a drain that did not end well, the best first. `goesWithDeployer` tells where removing that helps. */
export function remediesFor(
  { status, assessment, report }: Pick<Outcome, "status" | "assessment" | "report">,
  goesWithDeployer: (item: Item) => boolean = ({ keep }) => !keep,
): Remedy[] {
  const { operators, ours } = assessment.snapshot;
  const { operator, state } = report?.operators.find(({ state }) => state !== "ready") ?? {};
  if (status === "no-operator" && operator) {
    const stopped = operators.some(({ name, stopped }) => stopped && name === operator.name);
    return [{ type: state === "gone" ? "restore-operator" : stopped ? "start-operator" : "repair-operator", operator }];
  }
  const stuck = report?.objects[0]?.item;
  if (stuck && report.objects[0]?.evidence.some(({ type }) => type === "no-operator"))
    return [{ type: "install-operator", resource: stuck.resource }, { type: "trust-operator" }];
  if (stuck) return [{ type: "examine-object", item: stuck }];
  const blockers = blockersOf(assessment);
  if (!blockers[0]) return [];

  const wayPast = ({ item: harmed, cause }: Harm): Remedy | undefined => {
    if (cause.type === "in-manifest" || cause.type === "keep-not-deployed")
      return { type: "deploy-keep", item: harmed };
    if (cause.type === "peer-in-doubt" && cause.peer.doubt === "leaving") return { type: "one-at-a-time" };
    if (cause.type === "owners-go" || cause.type === "contents-unseen") return { type: "disown", item: harmed };
    const item = topOf(assessment, harmed);
    const owner = item.deployedBy;
    return isSomeoneElse(owner, ours) && goesWithDeployer(item) ? { type: "remove-deployer", owner } : undefined;
  };
  const { left, ...widening } = narrowestWidening(assessment);
  const byHand = blockers.flatMap((harm) => (wayPast(harm) ? [] : topOf(assessment, harm.item)));
  const remedies = [wayPast(left[0] ?? blockers[0]) ?? deletingByHand(assessment, byHand)];
  if (left.length === 0) remedies.push({ type: "widen-scope", ...widening });
  if (blockers.every(({ type }) => type === "stranded")) remedies.push({ type: "allow-stranding" });
  return remedies;
}

/** Of the policies that leave the fewest blockers, the narrowest. That may be the plan's own. */
export function narrowestWidening({ plan, snapshot }: Assessment): Widening & { left: Harm[] } {
  const { policy } = plan;
  return scopes
    .slice(scopes.indexOf(policy.scope))
    .flatMap((scope) => [policy.includeOlder, true].map((includeOlder) => ({ scope, includeOlder })))
    .map((wider) => ({ ...wider, left: blockersOf(assess({ ...plan, policy: { ...policy, ...wider } }, snapshot)) }))
    .reduce((best, next) => (next.left.length < best.left.length ? next : best));
}

/** An owner makes its object again, so that is the one to remove. */
export function topOf({ judgements }: Assessment, item: Item): Item {
  const chain = new Set([item]);
  // A Set's iterator also visits what is added on the way.
  for (const { controller } of chain) {
    const owner = controller && judgements.find((one) => one.item.uid === controller);
    if (owner) chain.add(owner.item);
  }
  return [...chain].pop() as Item;
}

export function deletingByHand({ plan, snapshot, judgements }: Assessment, wanted: Item[]): Remedy {
  const items = new Set(wanted);
  const as = (one: Judgement): Judgement => ({ ...one, verdict: items.has(one.item) ? "delete" : "keep" });
  const { going, schedule } = assess(plan, snapshot, judgements.map(as));
  const inOrder = inSteps(going, schedule).flatMap((step) => step.map(({ item }) => item));
  let room = mostCharacters;
  const fits = ({ name, namespace = "" }: Item): boolean => {
    room -= name.length + namespace.length;
    return room >= 0;
  };
  return { type: "delete-objects", items: inOrder.filter(fits) };
}

/** Whether it takes the plugin's own command, which has flags that the hook lacks. */
export function needsPlugin({ type }: { type: string }): boolean {
  return type === "widen-scope" || type === "allow-stranding" || type === "trust-operator";
}
