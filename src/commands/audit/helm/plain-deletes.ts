import type { Assessment } from "../../../drain/decide/assess.ts";
import type { Harm } from "../../../drain/decide/blockers.ts";
import { unservedAmong } from "../../../drain/decide/readiness.ts";
import { kindOf, recordOfItem, serving } from "../../../drain/decide/snapshot.ts";
import type { Judgement } from "../../../drain/decide/verdict.ts";
import { finalizerTest } from "../../../model/finalizer.ts";
import type { Item } from "../../../model/item.ts";
import type { Operator } from "../../../model/operator.ts";
import { ranks } from "../../../model/order/order.ts";
import type { Plan } from "../../../model/plan.ts";
import { type Finding, type HangCause, joined, type Remarks } from "../prediction.ts";

/** Helm deletes its record's objects and no others, as the narrowest scope does. Only, it neither orders nor waits. */
export function asPlainHelm(plan: Plan): Plan {
  const narrowest = { scope: "release", purge: false, includeOlder: false, selector: undefined } as const;
  return { ...plan, policy: { ...plan.policy, ...narrowest, onStrand: "abort", olderOnlyWarns: false } };
}

export interface Circumstances {
  /** What the guard deletes first, and waits for. The assessment lacks it. */
  drained: Item[];
  /** Those of the release's operators that Helm leaves running, such as OLM's. */
  staying: Operator[];
  /** The UIDs of what has been terminating for longer than a drain would wait. */
  overdue: ReadonlySet<string>;
}

/** What Helm's own deletes do to the objects that the engine has judged by `asPlainHelm`. */
export function judgePlainDeletes(plan: Plan, assessment: Assessment, given: Circumstances): Remarks {
  const { snapshot, going, harms, judgements, edges } = assessment;
  const { drained, staying, overdue } = given;
  const goingKinds = new Set(going.map(({ item }) => item.resource));
  const unserved = new Set(unservedAmong(plan, snapshot, going));
  const prefixes = plan.carriers.flatMap(({ finalizers = [] }) => finalizers);
  const isOperators = finalizerTest(plan, snapshot.operatorFinalizers, prefixes);
  const survivors = [...staying, ...snapshot.peers.filter(({ doubt }) => !doubt)];

  const hangOf = (judgement: Judgement): HangCause | undefined => {
    const { item } = judgement;
    const kind = kindOf(plan, item);
    const isOurs = kind ? kind.operators.length > 0 : !item.bystander || item.finalizers.some(isOperators);
    const servers = serving(plan, survivors, { ...item, bystander: false });
    if (isOurs && servers.length === 0)
      return { type: snapshot.operators.length > 0 ? "operator-goes" : "no-operator" };
    if (isOurs ? !servers.some(({ ready }) => ready) : unserved.has(judgement)) return { type: "no-operator" };
    // A name that merely fits is reason enough to order a drain, but not to call a release bad.
    const edge = edges.find(({ from, to, rank }) => from === item.resource && goingKinds.has(to) && rank < ranks.faint);
    return edge && { type: "unordered", needed: edge.to };
  };

  const ofGoing = (item: Item, hang?: HangCause): Partial<Remarks> => {
    if (item.finalizers.length === 0) return {};
    const cause = hang ?? (overdue.has(item.uid) ? { type: "stuck-already" as const } : undefined);
    if (cause) return { findings: [{ type: "terminating", item, cause }] };
    return item.terminating ? { warnings: [{ type: "already-terminating", item }] } : {};
  };

  const helmDeletes = (item: Item): boolean =>
    recordOfItem(plan, item) === "deleted" || assessment.afterHelm.includes(item);
  const ofHarm = (harm: Harm): Partial<Remarks> => {
    const { item, type, cause, blocks } = harm;
    // It is still there afterwards, and only its finalizer is lost.
    if (cause.type === "referent-goes") return { findings: [{ type: "stranded", harm }] };
    if (type === "destroyed") return { findings: [{ type, harm }] };
    if (serving(plan, staying, item).length > 0) return {};
    if (helmDeletes(item)) return { findings: [{ type: "terminating", item, cause: { type: "operator-goes" } }] };
    const finding: Finding = { type, harm };
    return blocks ? { findings: [finding] } : { warnings: [finding] };
  };

  const harmed = new Set(harms.map(({ item }) => item));
  const kept = judgements.filter(
    ({ item, verdict }) =>
      verdict === "keep" &&
      item.finalizers.length > 0 &&
      !harmed.has(item) &&
      serving(plan, snapshot.operators, item).length > 0 &&
      serving(plan, survivors, item).length === 0,
  );
  return joined(
    ...harms.map(ofHarm),
    ...drained.map((item) => ofGoing(item)),
    ...going.map((one) => ofGoing(one.item, hangOf(one))),
    {
      warnings: [
        ...kept.map(({ item }) => ({ type: "kept-without-operator" as const, item })),
        ...staying.map((operator) => ({ type: "operator-stays" as const, operator })),
      ],
    },
  );
}
