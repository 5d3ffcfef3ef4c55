import type { Item } from "../../model/item.ts";
import { displayName } from "../../model/kube-object.ts";
import type { Plan } from "../../model/plan.ts";
import { selects } from "../../model/selector.ts";
import { deletedWith, kindOf, type Snapshot, serving } from "./snapshot.ts";

/** `await`: it goes without a delete of ours, with its owner. `leave`: it is ours, but it cannot hang. */
export type Verdict = "delete" | "await" | "leave" | "keep" | "not-ours";

export interface Judgement {
  item: Item;
  verdict: Verdict;
  reason: string;
  /** The kind with which it goes: that of its topmost owner, or its own. */
  goesWith: string;
  /** It, or something that it owns, has a finalizer. */
  hangs: boolean;
  /** It is one of the release's own objects. */
  own?: boolean;
  older?: boolean;
}

/** What is known of objects that went in earlier rounds, by UID: the kind with which each went. */
export type Departed = ReadonlyMap<string, string>;

type Ruling = Pick<Judgement, "verdict" | "reason"> & Partial<Judgement>;

export function judge(plan: Plan, snapshot: Snapshot, departed: Departed = new Map()): Judgement[] {
  const byUid = new Map(snapshot.items.map((item) => [item.uid, item]));
  // Operators often leave `controller` unset on the built-in objects that they make.
  const ownerOf = (item: Item): string | undefined =>
    item.controller ?? (kindOf(plan, item) ? undefined : item.ownerReferences[0]);
  const hanging = new Set<string>();
  for (const start of snapshot.items.filter(({ finalizers }) => finalizers.length > 0)) {
    for (
      let item: Item | undefined = start;
      item && !item.keep && !hanging.has(item.uid);
      item = byUid.get(ownerOf(item) ?? "")
    ) {
      hanging.add(item.uid);
    }
  }
  const unmarked = new Set(
    plan.unmarked.flatMap((name) => [displayName(name), displayName({ ...name, namespace: "" })]),
  );
  const judged = new Map<string, Judgement>();

  const followOwner = (item: Item, uid: string): Ruling => {
    const owner = byUid.get(uid);
    const goesWith = departed.get(uid);
    if (!owner && goesWith) return { verdict: "await", reason: "its owner was deleted", goesWith };
    if (
      !owner &&
      snapshot.operators.some((operator) => operator.uid === uid) &&
      kindOf(plan, item)?.role === "managed"
    ) {
      return { verdict: hanging.has(item.uid) ? "delete" : "leave", reason: "the operator's workload owns it" };
    }
    if (!owner) {
      // An earlier run may have deleted the owner and been killed. Waiting deletes nothing.
      const orphan =
        item.terminating &&
        hanging.has(item.uid) &&
        !isOlder(plan, snapshot, item) &&
        serving(plan, snapshot.operators, item).length > 0;
      if (orphan) return { verdict: "await", reason: "it is already being deleted" };
      return { verdict: "not-ours", reason: "something else owns it", older: isOlder(plan, snapshot, item) };
    }
    const above = judgeOnce(owner);
    const verdict = above.verdict === "delete" ? "await" : above.verdict;
    return { verdict, reason: `${displayName(owner)} owns it`, goesWith: above.goesWith, older: above.older };
  };

  const rule = (item: Item): Ruling => {
    if (item.keep) return { verdict: "keep", reason: `it is marked to keep (${item.keep})` };
    if (kindOf(plan, item)?.role === "excluded")
      return { verdict: "keep", reason: "the configuration excludes its kind" };
    const own = item.mark ? item.mark === snapshot.ourMark : unmarked.has(displayName(item));
    const owner = ownerOf(item);
    const { selector } = plan.policy;
    if (!own && !owner && kindOf(plan, item) && selector && !selects(selector, item.labels)) {
      return { verdict: "keep", reason: "it does not match the selector" };
    }
    return owner ? followOwner(item, owner) : ruleOnRoot(plan, snapshot, item, own, hanging.has(item.uid));
  };

  const judgeOnce = (item: Item): Judgement => {
    const known = judged.get(item.uid);
    if (known) return known;
    // Entered before the ruling, so that owners in a circle find this and end as not ours.
    const judgement: Judgement = {
      item,
      verdict: "not-ours",
      reason: "",
      goesWith: item.resource,
      hangs: hanging.has(item.uid),
    };
    judged.set(item.uid, judgement);
    return Object.assign(judgement, rule(item));
  };
  return snapshot.items.map(judgeOnce);
}

function ruleOnRoot(plan: Plan, snapshot: Snapshot, item: Item, own: boolean, hangs: boolean): Ruling {
  const kind = kindOf(plan, item);
  const operators = serving(plan, snapshot.operators, item);
  const older = isOlder(plan, snapshot, item);
  const notOurs = (reason: string): Ruling => ({ verdict: "not-ours", reason, older });
  if (!kind) return notOurs("its kind is not the operator's");
  if (own) {
    const unwatched = operators.length === 0 && snapshot.operators.some(({ id }) => kind.operators.includes(id));
    if (unwatched) return { verdict: "leave", reason: "it is the release's, but the operator does not watch it", own };
    return { verdict: "delete", reason: "it is the release's", own };
  }
  if (item.mark) return notOurs(`it belongs to ${item.mark}`);
  if (kind.role === "own") return notOurs("its kind may not be the operator's");
  if (operators.length === 0) return notOurs("no operator of this release watches it");
  if (older && !plan.policy.includeOlder) return notOurs("it is older than this release's operator");

  const { scope, purge } = plan.policy;
  const beside = [plan.release, ...operators].some(({ namespace }) => namespace === item.namespace);
  const doomed = deletedWith(snapshot, item, "goes");
  if (scope === "release" || (scope === "namespace" && !beside && !doomed))
    return notOurs(`it is outside the scope "${scope}"`);
  const rival = serving(plan, snapshot.peers, item).find(({ namespace }) => !beside || namespace === item.namespace);
  if (rival) return notOurs(`${displayName(rival)} serves it too`);
  if (!hangs && !purge) return { verdict: "leave", reason: "it has no finalizer, so it cannot hang" };
  return {
    verdict: "delete",
    reason: doomed && !beside ? `its ${doomed} goes with the release` : `it is in the scope "${scope}"`,
  };
}

function isOlder(plan: Plan, snapshot: Snapshot, item: Item): boolean {
  const operators = serving(plan, snapshot.operators, item);
  return operators.length > 0 && operators.every(({ created }) => item.created < created);
}

export function goes({ verdict }: Judgement): boolean {
  return verdict === "delete" || verdict === "await";
}
