import { groupBy } from "../../collections.ts";
import type { Item } from "../../model/item.ts";
import { displayName } from "../../model/kube-object.ts";
import type { Plan } from "../../model/plan.ts";
import type { Link } from "./links.ts";
import { deletedWith, kindOf, type Snapshot, serving } from "./snapshot.ts";
import { goes, type Judgement } from "./verdict.ts";

/** What the uninstall would do to an object that is kept or not ours. */
export interface Harm {
  item: Item;
  type: "destroyed" | "stranded";
  reason: string;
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
    links.filter(({ evidence }) => evidence !== "faint"),
    ({ from }) => from.uid,
  );

  const destruction = ({ item, older }: Judgement): string | undefined => {
    const kind = kindOf(plan, item);
    // Helm deletes the release's objects of a kind that the drain skips, as it always did.
    if (item.mark === snapshot.ourMark && !item.keep && !item.controller && kind) return undefined;
    const container = deletedWith(snapshot, item, "goes", "maybe");
    if (container) return `its ${container} goes with the release`;
    if (item.keepIsVoid && !item.controller)
      return "Helm will delete it, because it was not deployed with helm.sh/resource-policy";
    if (item.ownerReferences.length > 0 && item.ownerReferences.every((uid) => going.has(uid)))
      return "its owner goes with the release";
    if (item.finalizers.length === 0) return undefined;
    for (const link of linksFrom.get(item.uid) ?? []) {
      // An older object did without this target before the release came.
      const target = link.to.find(({ uid, created }) => going.has(uid) && !(older && item.created < created));
      if (target) return `it refers to ${displayName(target)}, which goes with the release`;
    }
    return undefined;
  };

  return judgements.flatMap((judgement): Harm[] => {
    const { item, verdict, reason, older } = judgement;
    if (verdict !== "keep" && verdict !== "not-ours") return [];
    const destroyed = destruction(judgement);
    if (destroyed) return [{ item, type: "destroyed", reason: `${reason}, and ${destroyed}`, blocks: true }];
    const alone =
      serving(plan, snapshot.operators, item).length > 0 && serving(plan, snapshot.peers, item).length === 0;
    if (verdict === "keep" || item.finalizers.length === 0 || !alone) return [];
    const { onStrand, olderOnlyWarns } = plan.policy;
    const blocks = onStrand === "abort" && !(older && olderOnlyWarns) && kindOf(plan, item)?.role !== "own";
    return [{ item, type: "stranded", reason: `${reason}, and nothing would be left to run its finalizer`, blocks }];
  });
}
