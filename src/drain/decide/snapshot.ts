import type { Holder, Item } from "../../model/item.ts";
import { type OwnerReference, splitResource } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import { type Operator, type Peer, reaches } from "../../model/operator.ts";
import type { Owner } from "../../model/owner.ts";
import type { Plan, PlannedKind } from "../../model/plan.ts";
import { type Fate, type RecordedAs, recordedAs } from "../../model/record.ts";
import { needsOurs } from "./peers/siblings.ts";

/** One look at the cluster: all that the decisions are made from. */
export interface Snapshot {
  items: Item[];
  operators: Operator[];
  peers: Peer[];
  /** For external kinds, the workloads that could run their finalizers. Nothing means that it is not known. */
  externalOperators?: ReadonlyMap<string, Operator[] | undefined>;
  /** The release, unless something other than Helm deployed its operator. */
  ours: Owner;
  crds: Map<string, Fate>;
  namespaces: Map<string, Fate>;
  /** What could not be looked at. */
  unseen: string[];
  /** The kinds that were served at this look or an earlier one. */
  served: ReadonlySet<string>;
  /** The finalizers that were on the operator's own kinds at this look or an earlier one. */
  operatorFinalizers: ReadonlySet<string>;
}

/** Nothing for a carrier or a bystander. */
export function kindOf(plan: Plan, item: Item): PlannedKind | undefined {
  return plan.kinds.find(({ resource }) => resource === item.resource);
}

/** Those of `operators` that would run this object's finalizers. */
export function serving<T extends Operator>(plan: Plan, operators: T[], item: Item): T[] {
  return watching(plan, operators, item).filter((operator) => !needsOurs(item, operator));
}

/** Those of `operators` that may see and update this object, whoever's its finalizers are. */
export function watching<T extends Operator>(plan: Plan, operators: T[], item: Item): T[] {
  const ids = kindOf(plan, item)?.operators;
  // An operator's carriers are no business of another release's operator.
  const hasCarriers = (resource: string): boolean =>
    !plan.kinds.some((kind) => kind.external && kind.resource === resource);
  const isFor = ({ id, serves }: T): boolean =>
    serves
      ? (ids ? serves.resource === item.resource : hasCarriers(serves.resource)) &&
        (serves.everywhere || item.namespace !== undefined)
      : !ids || ids.includes(id);
  return item.bystander ? [] : operators.filter((operator) => isFor(operator) && reaches(operator, item.namespace));
}

/** The CRD or namespace that takes this object along, if its fate is one of `fates`. */
export function deletedWith(snapshot: Snapshot, item: Item, ...fates: Fate[]): Holder | undefined {
  if (fates.includes(snapshot.crds.get(item.resource) ?? "stays")) return "crd";
  return fates.includes(snapshot.namespaces.get(item.namespace ?? "") ?? "stays") ? "namespace" : undefined;
}

/** It lies in a namespace that the user wants deleted with all in it. */
export function isEmptied({ emptied }: Plan, { namespace }: Item): boolean {
  return !!namespace && namespace === emptied;
}

export function recordOfItem({ record }: Plan, item: Item): RecordedAs | undefined {
  return recordedAs(record, splitResource(item.resource).group, item);
}

/** Whether an owner reference of an object in `namespace` names something that Helm deletes. */
export function isReleased({ record }: Plan, owner: OwnerReference, namespace: string | undefined): boolean {
  const clusterScoped = /^(ClusterRole(Binding)?|Namespace|CustomResourceDefinition|ClusterExtension)$/.test(
    owner.kind,
  );
  return (
    recordedAs(record, groupOf(owner), { ...owner, namespace: clusterScoped ? undefined : namespace }) === "deleted"
  );
}
