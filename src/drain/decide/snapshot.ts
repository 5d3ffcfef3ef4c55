import type { Item } from "../../model/item.ts";
import { type Operator, reaches } from "../../model/operator.ts";
import type { Owner } from "../../model/owner.ts";
import type { Fate, Plan, PlannedKind } from "../../model/plan.ts";

/** One look at the cluster: all that the decisions are made from. */
export interface Snapshot {
  items: Item[];
  operators: Operator[];
  peers: Operator[];
  /** Who deployed the operator, or else the release. */
  ours: Owner;
  crds: Map<string, Fate>;
  namespaces: Map<string, Fate>;
  /** The kinds that were served at this look or an earlier one. */
  served: ReadonlySet<string>;
  /** The finalizers that were on the operator's own kinds at this look or an earlier one. */
  operatorFinalizers: ReadonlySet<string>;
}

/** What takes an object along when it is deleted, without an owner reference. */
export type Holder = "crd" | "namespace";

/** Nothing for a carrier. */
export function kindOf(plan: Plan, item: Item): PlannedKind | undefined {
  return plan.kinds.find(({ resource }) => resource === item.resource);
}

/** Those of `operators` that would run this object's finalizers. */
export function serving(plan: Plan, operators: Operator[], item: Item): Operator[] {
  const ids = kindOf(plan, item)?.operators;
  return operators.filter((operator) => (!ids || ids.includes(operator.id)) && reaches(operator, item.namespace));
}

/** The CRD or namespace that takes this object along, if its fate is one of `fates`. */
export function deletedWith(snapshot: Snapshot, item: Item, ...fates: Fate[]): Holder | undefined {
  if (fates.includes(snapshot.crds.get(item.resource) ?? "stays")) return "crd";
  return fates.includes(snapshot.namespaces.get(item.namespace ?? "") ?? "stays") ? "namespace" : undefined;
}
