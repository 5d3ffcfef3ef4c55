import type { Item } from "../../model/item.ts";
import type { Operator } from "../../model/operator.ts";
import type { Plan } from "../../model/plan.ts";
import { kindOf, type Snapshot, serving } from "./snapshot.ts";
import type { Judgement } from "./verdict.ts";

/** Whoever could run an object's finalizers just now. */
export function serversOf(plan: Plan, snapshot: Snapshot, item: Item): Operator[] {
  const { operators, peers, externalOperators } = snapshot;
  return serving(plan, [...operators, ...peers, ...(externalOperators?.get(item.resource) ?? [])], item);
}

/** Objects with a finalizer whose operator has no ready pod. Deleting them would only leave them terminating. */
export function unservedAmong(plan: Plan, snapshot: Snapshot, going: Judgement[]): Judgement[] {
  return going.filter(({ item, hangs, verdict }) => {
    const ids = kindOf(plan, item)?.operators;
    const expected =
      plan.operators.some(({ id }) => (ids ? ids.includes(id) : verdict === "delete")) ||
      // What an object owns may be another operator's to finalize.
      (item.finalizers.length > 0 && snapshot.externalOperators?.get(item.resource) !== undefined);
    return hangs && expected && !serversOf(plan, snapshot, item).some(({ ready }) => ready);
  });
}
