import { type Item, isHeld } from "../../model/item.ts";
import type { OwnerReference } from "../../model/kube-object.ts";
import { isSomeoneElse, type Owner, sameOwner } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import { isHelms, isOtherRelease, type RecordedAs } from "../../model/record.ts";
import { type ObjectFacts, type OwnerFacts, ownersAll } from "./object-facts.ts";
import { deletedWith, isEmptied, isReleased, kindOf, recordOfItem, type Snapshot, serving } from "./snapshot.ts";
import { goes, type Judgement } from "./verdict.ts";
import { verdictRules } from "./verdict-rules.ts";
import { withhold } from "./withheld.ts";

/** What is known of objects from earlier rounds, by UID. */
export interface Memory {
  /** The kind with which each went. */
  departed: ReadonlyMap<string, string>;
  orphaned: ReadonlySet<string>;
}

/** Gathers the facts of each object, and asks the verdict rules in turn. */
export function judge(plan: Plan, snapshot: Snapshot, memory?: Partial<Memory>): Judgement[] {
  const { items } = snapshot;
  const byUid = new Map(items.map((item) => [item.uid, item]));
  const isPart = (item: Item): boolean => item.ownerReferences.length > 0 && (!!item.controller || !kindOf(plan, item));
  const upwards = (item: Item): Item[] =>
    isPart(item) && !plan.policy.orphan ? item.ownerReferences.flatMap(({ uid }) => byUid.get(uid) ?? []) : [];
  const hanging = withOwners(
    items.filter(({ finalizers, bystander }) => finalizers.length > 0 && !bystander),
    upwards,
  );
  const holding = withOwners(items.filter(isHeld).flatMap(upwards), upwards);
  const since = plan.since ?? Math.min(...snapshot.operators.map(({ created }) => created));
  const judged = new Map<string, Judgement>();

  const ownerFacts = (item: Item, reference: OwnerReference): OwnerFacts => {
    const above = byUid.get(reference.uid);
    if (above) {
      const judgement = judgeOnce(above);
      const left = judgement.verdict === "leave" ? "left" : "spared";
      const fate = goes(judgement) ? "goes" : judgement.doomed ? "doomed" : left;
      return { reference, fate, judgement, goesWith: judgement.goesWith };
    }
    const goesWith = memory?.departed?.get(reference.uid);
    const released =
      isReleased(plan, reference, item.namespace) ||
      snapshot.operators.some(({ uid, serves }) => uid === reference.uid && !serves);
    return { reference, goesWith, fate: goesWith ? "goes" : released ? "doomed" : "stranger" };
  };

  const factsOf = (item: Item): ObjectFacts => {
    const operators = serving(plan, snapshot.operators, item);
    const recorded = recordOfItem(plan, item);
    // Helm leaves what a hook made, and an operator that stays goes on serving it.
    const outlivesHelm = recorded === "hook" && kindOf(plan, item)?.external && !deletedWith(snapshot, item, "goes");
    return {
      item,
      plan,
      snapshot,
      kind: kindOf(plan, item),
      recorded,
      own: !outlivesHelm && isOwn(plan, snapshot.ours, item, recorded),
      hangs: hanging.has(item),
      ownsHeld: holding.has(item),
      operators,
      older: Number.isFinite(since) && item.created < since && !isEmptied(plan, item),
      nearby: [plan.release, ...operators].some(({ namespace }) => namespace === item.namespace),
      owners: item.ownerReferences
        .toSorted((one, other) => Number(!!other.controller) - Number(!!one.controller))
        .map((reference) => ownerFacts(item, reference)),
      isPart: isPart(item),
      wasOrphaned: memory?.orphaned?.has(item.uid) || snapshot.operators.some(({ orphans }) => orphans?.has(item.uid)),
    };
  };

  const judgeOnce = (item: Item): Judgement => {
    const known = judged.get(item.uid);
    if (known) return known;
    // Entered before the ruling, so that owners in a circle find this and end as not ours.
    const judgement: Judgement = {
      item,
      verdict: "not-ours",
      reason: { type: "owned-by-stranger" },
      goesWith: item.resource,
      hangs: hanging.has(item),
    };
    judged.set(item.uid, judgement);
    const facts = factsOf(item);
    for (const { rule } of verdictRules) {
      const ruling = rule(facts);
      if (!ruling) continue;
      Object.assign(judgement, ruling);
      break;
    }
    if (judgement.verdict === "delete") Object.assign(judgement, withhold(facts));
    judgement.ownersGo = ownersAll(facts, "goes", "doomed") && !plan.policy.orphan;
    judgement.doomed =
      judgement.verdict === "leave" &&
      Boolean(
        (judgement.own && facts.recorded !== "hook") ||
          judgement.ownersGo ||
          deletedWith(snapshot, item, "goes", "maybe"),
      );
    return judgement;
  };
  return items.map(judgeOnce);
}

/** Under Helm only the record tells. An object that a hook made says that, but not whose hook it was. */
function isOwn({ record }: Plan, ours: Owner, { deployedBy, hook }: Item, recorded: RecordedAs | undefined): boolean {
  if (!isHelms(record, ours))
    return sameOwner(deployedBy, ours) || (recorded !== undefined && !isSomeoneElse(deployedBy, ours));
  return !isOtherRelease(deployedBy, ours) && (recorded === "deleted" || (recorded === "hook" && hook));
}

/** These objects and their owners, up to the first that is kept. */
function withOwners(start: Item[], upwards: (item: Item) => Item[]): Set<Item> {
  const found = new Set(start.filter(({ keep }) => !keep));
  // A Set's iterator also visits what is added on the way.
  for (const item of found) for (const owner of upwards(item)) if (!owner.keep) found.add(owner);
  return found;
}
