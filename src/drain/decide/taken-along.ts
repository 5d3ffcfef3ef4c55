import { groupBy } from "../../collections.ts";
import { holderKindOf, type Item, isHeld, isOfExtension } from "../../model/item.ts";
import { type OwnerReference, splitResource } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import { isSomeoneElse, type Owner } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import { deletedNamespaces, isHelms, isOtherRelease } from "../../model/record.ts";
import type { Memory } from "./judge.ts";
import { isReleased, recordOfItem, type Snapshot } from "./snapshot.ts";

/** Someone wants it to stay, or has deployed it. Operators copy Flux's labels to what they make. */
export function isClaimed({ keep, deployedBy, ownerReferences }: Item, ours: Owner): boolean {
  const copied = deployedBy?.deployer === "flux" && ownerReferences.length > 0;
  return Boolean(keep || isOfExtension({ ownerReferences }) || (!copied && isSomeoneElse(deployedBy, ours)));
}

/**
 * Those of `listed` that the uninstall may take along and that would block it or have to be awaited, with the owners
 * that lead to them. `contents` are the objects of CRDs that go, which all count.
 */
export function takenAlong(
  plan: Plan,
  { items, ours }: Pick<Snapshot, "items" | "ours">,
  listed: Item[],
  departed: Memory["departed"],
  contents: Item[],
): Item[] {
  const byUid = new Map(listed.map((item) => [item.uid, item]));
  const byOwner = groupBy(
    listed.flatMap((item) => item.ownerReferences.map(({ uid }) => ({ uid, item }))),
    ({ uid }) => uid,
  );
  const live = new Set(items.map(({ uid }) => uid));
  const groups = plan.kinds.map(({ resource }) => splitResource(resource).group);
  const leadsToIt = (item: Item, owner: OwnerReference): boolean =>
    live.has(owner.uid) ||
    departed.has(owner.uid) ||
    isReleased(plan, owner, item.namespace) ||
    // A run that was killed may have deleted its owner.
    (item.terminating && groups.includes(groupOf(owner)) && !byUid.has(owner.uid));
  const dependents = new Set(listed.filter((item) => item.ownerReferences.some((owner) => leadsToIt(item, owner))));
  // A Set's iterator also visits what is added on the way.
  for (const { uid } of dependents) for (const { item } of byOwner.get(uid) ?? []) dependents.add(item);

  const namespaces = [
    ...deletedNamespaces(plan.record),
    ...[...dependents].filter((item) => holderKindOf(item) === "namespace").map(({ name }) => name),
  ];
  // A holder that was marked to keep by hand matters only for what it holds.
  const contested = (item: Item): boolean =>
    isHelms(plan.record, ours) &&
    recordOfItem(plan, item) === "deleted" &&
    (isOtherRelease(item.deployedBy, ours) || (item.keep === "helm" && !holderKindOf(item)));
  const found = new Set([
    ...[...dependents].filter((item) => isHeld(item) || isClaimed(item, ours)),
    ...listed.filter((item) => contested(item) || (namespaces.includes(item.namespace ?? "") && isClaimed(item, ours))),
    ...contents.flatMap(({ uid }) => byUid.get(uid) ?? []),
  ]);
  const addOwners = ({ ownerReferences }: Item): void => {
    for (const { uid } of ownerReferences) {
      const owner = byUid.get(uid);
      if (owner && dependents.has(owner)) found.add(owner);
    }
  };
  items.forEach(addOwners);
  found.forEach(addOwners);
  return [...found];
}
