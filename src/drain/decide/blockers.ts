import { groupBy } from "../../collections.ts";
import type { Item } from "../../model/item.ts";
import type { ObjectName } from "../../model/kube-object.ts";
import { sameOwner } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import type { Link } from "./links.ts";
import { deletedWith, type Holder, kindOf, type Snapshot, serving } from "./snapshot.ts";
import { goes, type Judgement, type Reason } from "./verdict.ts";

export type HarmCause =
  | { type: "holder-goes"; holder: Holder }
  | { type: "referent-goes"; referent: ObjectName }
  | { type: "keep-not-deployed" | "owners-go" | "operator-goes" };

/** What the uninstall would do to an object that is kept or not ours. */
export interface Harm {
  item: Item;
  type: "destroyed" | "stranded";
  /** Why the drain spares it. */
  reason: Reason;
  /** Why that does not save it. */
  cause: HarmCause;
  /** Whether it stops the run, or only warns. */
  blocks: boolean;
}

export function harmsOf(plan: Plan, snapshot: Snapshot, judgements: Judgement[], links: Link[]): Harm[] {
  const going = new Set(snapshot.operators.map(({ uid }) => uid));
  for (const judgement of judgements) {
    const { item, verdict, own } = judgement;
    if (goes(judgement) || (verdict === "leave" && (own || deletedWith(snapshot, item, "goes")))) going.add(item.uid);
  }
  const linksFrom = groupBy(
    links.filter(({ certainty }) => certainty !== "faint"),
    ({ from }) => from.uid,
  );

  const destruction = ({ item, older }: Judgement): HarmCause | undefined => {
    const kind = kindOf(plan, item);
    // Helm deletes the release's objects of a kind that the drain skips, as it always did.
    if (sameOwner(item.deployedBy, snapshot.ours) && !item.keep && !item.controller && kind) return undefined;
    const holder = deletedWith(snapshot, item, "goes", "maybe");
    if (holder) return { type: "holder-goes", holder };
    if (item.keepIsVoid && !item.controller) return { type: "keep-not-deployed" };
    if (item.ownerReferences.length > 0 && item.ownerReferences.every((uid) => going.has(uid)))
      return { type: "owners-go" };
    if (item.finalizers.length === 0) return undefined;
    for (const link of linksFrom.get(item.uid) ?? []) {
      // An older object did without this one before the release came.
      const referent = link.to.find(({ uid, created }) => going.has(uid) && !(older && item.created < created));
      if (referent) return { type: "referent-goes", referent };
    }
    return undefined;
  };

  return judgements.flatMap((judgement): Harm[] => {
    const { item, verdict, reason, older } = judgement;
    if (verdict !== "keep" && verdict !== "not-ours") return [];
    const cause = destruction(judgement);
    if (cause) return [{ item, type: "destroyed", reason, cause, blocks: true }];
    const alone =
      serving(plan, snapshot.operators, item).length > 0 && serving(plan, snapshot.peers, item).length === 0;
    if (verdict === "keep" || item.finalizers.length === 0 || !alone) return [];
    const { onStrand, olderOnlyWarns } = plan.policy;
    const blocks = onStrand === "abort" && !(older && olderOnlyWarns) && kindOf(plan, item)?.role !== "own";
    return [{ item, type: "stranded", reason, cause: { type: "operator-goes" }, blocks }];
  });
}
