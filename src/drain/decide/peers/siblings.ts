import type { Item } from "../../../model/item.ts";
import { splitResource } from "../../../model/kube-object.ts";
import type { Operator, Peer, Sibling } from "../../../model/operator.ts";
import type { Plan } from "../../../model/plan.ts";
import { allows, type Grant } from "../../../model/rbac.ts";
import { wordsOf } from "../partial/unnamed-finalizers.ts";

/** A workload with its rights. */
export interface Entitled {
  operator: Operator;
  grants: Grant[];
}

const groupOfKind = ({ resource }: { resource: string }): string => splitResource(resource).group;

/** What tells another operator from ours. Nothing for a copy: the same program, with rights on the same kinds. */
export function siblingOf(other: Entitled, ours: Entitled[], { kinds }: Plan): Sibling | undefined {
  const writtenBy = (workloads: Entitled[]): Plan["kinds"] =>
    kinds.filter(({ resource }) => workloads.some(({ grants }) => allows(grants, resource, "update", "patch")));
  const shared = writtenBy([other]);
  const lacked = (workloads: Entitled[]): Plan["kinds"] =>
    writtenBy(workloads).filter((kind) => kind.role === "managed" && !shared.includes(kind));
  if (ours.some((one) => one.operator.program === other.operator.program && lacked([one]).length === 0))
    return undefined;
  const [ourWords, theirWords] = [ours, [other]].map((side) =>
    side.flatMap(({ operator }) => wordsOf(operator.program)),
  );
  const onlyIn = (one: string[] = [], another: string[] = []): string[] =>
    one.filter((word) => !another.includes(word));
  return {
    hasFewerKinds: lacked(ours).length > 0,
    ourGroups: onlyIn(lacked(ours).map(groupOfKind), shared.map(groupOfKind)),
    ourWords: onlyIn(ourWords, theirWords),
    theirWords: onlyIn(theirWords, ourWords),
    ourNamespaces: ours.map(({ operator }) => operator.namespace),
  };
}

/** `s3.example.com` for `finalizers.s3.example.com/Bucket`. */
function groupOfFinalizer(finalizer: string): string {
  return finalizer.replace(/^finalizers?\.|\/.*/g, "");
}

/** The words in `common` say nothing. */
function bearsWord(finalizer: string, words: string[], common: string[] = []): boolean {
  return wordsOf(finalizer).some((word) => words.includes(word) && !common.includes(word));
}

/** Whether a finalizer is named after our operator and not the sibling. */
function isNamedAfterOurs(finalizer: string, { ourGroups, ourWords, theirWords }: Sibling, common: string[]): boolean {
  const named = bearsWord(finalizer, ourWords, common) && !bearsWord(finalizer, theirWords, common);
  return named || ourGroups.includes(groupOfFinalizer(finalizer));
}

/** Whether an object cannot be left to this sibling, since one of its finalizers seems to be our operator's. */
export function needsOurs(item: Item, { sibling, namespace }: Peer): boolean {
  if (!sibling) return false;
  // A family may share a finalizer that is named after the kind, so such a word counts only where ours runs alone.
  const besideOurs = sibling.ourNamespaces.includes(item.namespace ?? "") && namespace !== item.namespace;
  return item.finalizers.some((name) => isNamedAfterOurs(name, sibling, besideOurs ? [] : wordsOf(item.resource)));
}

/** Whether an object may be this second install's. `nearby` says that it lies beside our operator. */
export function mayHave({ sibling, namespace }: Peer, item: Item, nearby: boolean): boolean {
  // Of two copies of one operator, the nearer has the object. Where a sibling runs says nothing of what it serves.
  if (sibling?.proven) return !isOursAlone(item, sibling);
  const named = sibling && item.finalizers.some((name) => bearsWord(name, sibling.theirWords));
  return named || !nearby || namespace === item.namespace;
}

/** Whether an object of a shared kind shows that this sibling has no part in it. */
function isOursAlone(item: Item, sibling: Sibling): boolean {
  if (!sibling.hasFewerKinds) return false;
  const { finalizers, namedGroups = [] } = item;
  const group = groupOfKind(item);
  const others = finalizers.filter((name) => !isNamedAfterOurs(name, sibling, wordsOf(item.resource)));
  if (finalizers.length > 0 && others.length === 0) return true;
  const targets = namedGroups.filter((named) => named !== group);
  return (
    targets.length > 0 &&
    targets.every((named) => sibling.ourGroups.includes(named)) &&
    others.every((name) => groupOfFinalizer(name) === group && !bearsWord(name, sibling.theirWords))
  );
}

/**
 * The API group of a sibling that an object names instead of ours, where each operator of a family has a group below
 * the one that they share. It is the only trace of a sibling that runs out of sight.
 */
export function siblingGroupNamedBy(item: Item, { kinds }: Plan): string | undefined {
  const below = (groups: string[]): string[] => groups.filter((group) => group.endsWith(`.${groupOfKind(item)}`));
  const named = below(item.namedGroups ?? []);
  const ours = named.length > 0 ? below(kinds.filter(({ role }) => role === "managed").map(groupOfKind)) : [];
  return ours.length > 0 ? named.find((group) => !ours.includes(group)) : undefined;
}
