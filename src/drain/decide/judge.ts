import type { Item } from "../../model/item.ts";
import type { ObjectName } from "../../model/kube-object.ts";
import { sameOwner } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import { kindOf, type Snapshot, serving } from "./snapshot.ts";
import type { Judgement } from "./verdict.ts";
import { type ObjectFacts, verdictRules } from "./verdict-rules.ts";

/** What is known of objects that went in earlier rounds, by UID: the kind with which each went. */
export type Departed = ReadonlyMap<string, string>;

/** Gathers the facts of each object, and asks the verdict rules in turn. */
export function judge(plan: Plan, snapshot: Snapshot, departed: Departed = new Map()): Judgement[] {
  const byUid = new Map(snapshot.items.map((item) => [item.uid, item]));
  const hanging = hangingAmong(plan, byUid);
  // A manifest of a cluster-scoped object is given the release's namespace like any other.
  const unmarked = new Set(plan.unmarked.flatMap((name) => [keyOf(name), keyOf({ ...name, namespace: undefined })]));
  const judged = new Map<string, Judgement>();

  const factsOf = (item: Item): ObjectFacts => {
    const operators = serving(plan, snapshot.operators, item);
    const uid = controllerOf(plan, item);
    const above = byUid.get(uid ?? "");
    return {
      item,
      plan,
      snapshot,
      kind: kindOf(plan, item),
      own: item.deployedBy ? sameOwner(item.deployedBy, snapshot.ours) : unmarked.has(keyOf(item)),
      hangs: hanging.has(item.uid),
      operators,
      older: operators.length > 0 && operators.every(({ created }) => item.created < created),
      nearby: [plan.release, ...operators].some(({ namespace }) => namespace === item.namespace),
      controller: uid ? { uid, judgement: () => above && judgeOnce(above), wentWith: departed.get(uid) } : undefined,
    };
  };

  const judgeOnce = (item: Item): Judgement => {
    const known = judged.get(item.uid);
    if (known) return known;
    // Entered before the ruling, so that controllers in a circle find this and end as not ours.
    const judgement: Judgement = {
      item,
      verdict: "not-ours",
      reason: { type: "controlled-by-stranger" },
      goesWith: item.resource,
      hangs: hanging.has(item.uid),
    };
    judged.set(item.uid, judgement);
    const facts = factsOf(item);
    for (const { rule } of verdictRules) {
      const ruling = rule(facts);
      if (ruling) return Object.assign(judgement, ruling);
    }
    return judgement;
  };
  return snapshot.items.map(judgeOnce);
}

/** Operators often leave `controller` unset on the built-in objects that they make. */
function controllerOf(plan: Plan, item: Item): string | undefined {
  return item.controller ?? (kindOf(plan, item) ? undefined : item.ownerReferences[0]);
}

/** The UIDs of objects with a finalizer, and of their controllers up to the first that is kept. */
function hangingAmong(plan: Plan, byUid: Map<string, Item>): Set<string> {
  const hanging = new Set<string>();
  for (const start of byUid.values()) {
    let item = start.finalizers.length > 0 ? start : undefined;
    for (; item && !item.keep && !hanging.has(item.uid); item = byUid.get(controllerOf(plan, item) ?? ""))
      hanging.add(item.uid);
  }
  return hanging;
}

function keyOf({ kind, namespace = "", name }: ObjectName): string {
  return `${kind}/${namespace}/${name}`;
}
