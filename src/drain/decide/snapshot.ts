import type { Item } from "../../model/item.ts";
import type { Fate, Plan, PlannedKind } from "../../model/plan.ts";
import { type Operator, reaches } from "../observe/operators.ts";

/** One look at the cluster: all that the decisions are made from. */
export interface Snapshot {
  items: Item[];
  operators: Operator[];
  peers: Operator[];
  ourMark: string;
  crds: Map<string, Fate>;
  namespaces: Map<string, Fate>;
}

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
export function deletedWith(snapshot: Snapshot, item: Item, ...fates: Fate[]): string | undefined {
  if (fates.includes(snapshot.crds.get(item.resource) ?? "stays")) return "CRD";
  return fates.includes(snapshot.namespaces.get(item.namespace ?? "") ?? "stays") ? "namespace" : undefined;
}
