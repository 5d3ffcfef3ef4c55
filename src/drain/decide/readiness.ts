import type { Item } from "../../model/item.ts";
import type { Operator } from "../../model/operator.ts";
import type { Plan } from "../../model/plan.ts";
import { kindOf, type Snapshot, serving } from "./snapshot.ts";
import type { Judgement } from "./verdict.ts";

/** Whoever could run an object's finalizers just now. */
export function serversOf(plan: Plan, { operators, peers }: Snapshot, item: Item): Operator[] {
  return serving(plan, [...operators, ...peers], item);
}

/** Objects with a finalizer whose operator has no ready pod. Deleting them would only leave them terminating. */
export function unservedAmong(plan: Plan, snapshot: Snapshot, going: Judgement[]): Judgement[] {
  return going.filter(({ item, hangs, verdict }) => {
    const ids = kindOf(plan, item)?.operators;
    const expected = plan.operators.some(({ id }) => (ids ? ids.includes(id) : verdict === "delete"));
    return hangs && expected && !serversOf(plan, snapshot, item).some(({ ready }) => ready);
  });
}
