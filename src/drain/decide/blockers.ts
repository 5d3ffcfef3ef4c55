import { groupBy } from "../../collections.ts";
import { type Holder, holderKindOf, type Item, isOfExtension } from "../../model/item.ts";
import { type ObjectName, splitResource } from "../../model/kube-object.ts";
import type { Peer } from "../../model/operator.ts";
import { isSomeoneElse, sameOwner } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import { isHelms, isOtherRelease } from "../../model/record.ts";
import { isHeldByAnother } from "./held-carriers.ts";
import type { Link } from "./links.ts";
import { deletedWith, kindOf, recordOfItem, type Snapshot, serving, watching } from "./snapshot.ts";
import { goes, type Judgement, type Reason } from "./verdict.ts";
import { isWithheld } from "./withheld.ts";

export type HarmCause =
  | { type: "holder-goes" | "holder-owned"; holder: Holder }
  | { type: "peer-in-doubt"; peer: Peer }
  | { type: "referent-goes"; referent: ObjectName }
  | { type: "keep-not-deployed" | "in-manifest" | "contents-unseen" | "owners-go" | "operator-goes" | "unordered" };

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
  const lost = judgements.filter((judgement) => goes(judgement) || judgement.doomed).map(({ item }) => item);
  const going = new Set([...snapshot.operators, ...lost].map(({ uid }) => uid));
  const holders = new Set(lost.flatMap((item) => (holderKindOf(item) ? `${holderKindOf(item)} ${item.name}` : [])));
  const linksFrom = groupBy(
    links.filter(({ certainty }) => certainty !== "faint"),
    ({ from }) => from.uid,
  );
  const helmDeletes = (item: Item): boolean =>
    isHelms(plan.record, snapshot.ours) && recordOfItem(plan, item) === "deleted";

  // Siblings have kinds of the same name, each in its own group.
  const meansSiblings = (item: Item, { resource }: Item): boolean => {
    const { group } = splitResource(resource);
    return (
      item.namedGroups?.includes(group) === false &&
      serving(plan, snapshot.peers, item).some(({ sibling }) => sibling?.ourGroups.includes(group))
    );
  };

  const destruction = ({ item, older, ownersGo, reason }: Judgement): HarmCause | undefined => {
    // Every namespace holds objects that are nobody's, such as its default account.
    const claimed =
      !item.bystander || item.keep || isOfExtension(item) || isSomeoneElse(item.deployedBy, snapshot.ours);
    const holder = deletedWith(snapshot, item, "goes", "maybe");
    if (holder === "crd" || (holder && claimed)) return { type: "holder-goes", holder };
    if (holders.has(`crd ${item.resource}`)) return { type: "holder-owned", holder: "crd" };
    if (holders.has(`namespace ${item.namespace}`) && claimed) return { type: "holder-owned", holder: "namespace" };
    if (helmDeletes(item)) return { type: item.keep ? "keep-not-deployed" : "in-manifest" };
    if (ownersGo) return { type: "owners-go" };
    if (item.finalizers.length === 0 || reason.type === "orphaned") return undefined;
    for (const link of linksFrom.get(item.uid) ?? []) {
      // An older object did without this one before the release came.
      const referent = link.to.find(({ uid, created }) => going.has(uid) && !(older && item.created < created));
      if (referent && !meansSiblings(item, referent)) return { type: "referent-goes", referent };
    }
    return undefined;
  };

  const stranding = ({ item, reason, older, doomed }: Judgement, mayBlock: boolean): Harm[] => {
    if (isHeldByAnother(plan, snapshot, item)) return [];
    const peers = serving(plan, snapshot.peers, item);
    // A release that is being removed sees to its own objects.
    const served = peers.some(
      ({ doubt, deployedBy }) => !doubt || (doubt === "leaving" && sameOwner(deployedBy, item.deployedBy)),
    );
    // What no operator of ours watches is no loss, unless Helm is about to delete it.
    const abandoned = doomed && reason.type === "own-unwatched" && kindOf(plan, item) !== undefined;
    if (item.finalizers.length === 0 || served || !(abandoned || serving(plan, snapshot.operators, item).length > 0))
      return [];
    const { onStrand, olderOnlyWarns } = plan.policy;
    const kind = kindOf(plan, item);
    const unsure = kind?.role === "own" && !kind.external;
    const blocks = mayBlock && onStrand === "abort" && !(older && olderOnlyWarns) && !unsure;
    const [peer] = [...peers, ...watching(plan, snapshot.peers, item)];
    const cause: HarmCause = peer ? { type: "peer-in-doubt", peer } : { type: "operator-goes" };
    return [{ item, type: "stranded", reason, cause, blocks }];
  };

  return judgements.flatMap((judgement): Harm[] => {
    const { item, verdict, reason } = judgement;
    const destroyed = (cause: HarmCause): Harm[] => [{ item, type: "destroyed", reason, cause, blocks: true }];
    if (going.has(item.uid) && holderKindOf(item) === "crd" && snapshot.unseen.includes(item.name))
      return destroyed({ type: "contents-unseen" });
    if (goes(judgement)) return [];
    // The guard does not know its kind, so nothing drains it before Helm deletes its CRD.
    if (
      item.bystander &&
      judgement.own &&
      item.finalizers.length > 0 &&
      deletedWith(snapshot, item, "goes", "maybe") === "crd"
    )
      return [
        { item, type: "stranded", reason, cause: { type: "operator-goes" }, blocks: plan.policy.onStrand === "abort" },
      ];
    if (isWithheld(judgement) && judgement.hangs && kindOf(plan, item)?.external)
      return [
        { item, type: "stranded", reason, cause: { type: "unordered" }, blocks: plan.policy.onStrand === "abort" },
      ];
    if (verdict === "leave") return stranding(judgement, true);
    // Helm deletes the release's objects of a kind that the drain skips, as it always did.
    if (reason.type === "excluded-kind" && helmDeletes(item) && !isOtherRelease(item.deployedBy, snapshot.ours))
      return stranding(judgement, false);
    const cause = destruction(judgement);
    if (cause) return destroyed(cause);
    return verdict === "keep" ? [] : stranding(judgement, true);
  });
}
