import { unique } from "../../../collections.ts";
import type { Assessment } from "../../../drain/decide/assess.ts";
import { inSteps } from "../../../drain/decide/schedule.ts";
import { recordOfItem } from "../../../drain/decide/snapshot.ts";
import type { Item } from "../../../model/item.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { isSomeoneElse } from "../../../model/owner.ts";
import { recordedIn, removedBy } from "../../drain/removed-earlier.ts";
import type { EarlyDrain } from "./early-drain.ts";
import { kindsServedBy, type Member, ownerFor, removalsOf } from "./member.ts";

/** The keys in another release's record of the objects that it leaves to this operator. */
export function leftTo(operator: Member, { engine: { plan }, objects }: Member): string[] {
  const seenTo = plan.kinds.filter(({ role, operators }) => role === "excluded" || operators.length > 0);
  const left = kindsServedBy(operator).filter((resource) => !seenTo.some((kind) => kind.resource === resource));
  const prefixes = objects.flatMap(({ resource, kind }) =>
    left.includes(resource) ? `${splitResource(resource).group}/${kind}/` : [],
  );
  const distinct = unique(prefixes);
  return plan.record.deleted.filter((key) => distinct.some((prefix) => key.startsWith(prefix)));
}

/**
 * An operator's drain that takes what the stack's other releases leave to it for its own, so that all goes in one order.
 * It overlooks the rest of those releases, which is judged in their own turn.
 */
export function sharedDrainOf(operator: Member, stack: Member[], emptied: string | undefined): EarlyDrain {
  const { plan, faults } = operator.engine;
  const others = stack.filter((other) => other !== operator);
  const taken = new Set(others.flatMap((other) => leftTo(operator, other)));
  const { records, releases } = removalsOf(others);
  const rest = records.map((record) => ({ ...record, deleted: record.deleted.filter((key) => !taken.has(key)) }));
  const isOverlooked = removedBy({ uids: new Set(), records: rest, releases });
  // A second install that goes later still serves what it shares with this one.
  const isEarlier = recordedIn(removalsOf(stack.slice(0, stack.indexOf(operator))).records);
  const adopt = (item: Item): Item => {
    const holder = others.find((other) => item.deployedBy && !isSomeoneElse(item.deployedBy, ownerFor(other)));
    if (!holder) return item;
    if (recordOfItem(holder.engine.plan, item) === "deleted") return { ...item, deployedBy: ownerFor(operator) };
    // Operators copy a release's marks to what they make.
    return item.ownerReferences.length > 0 ? { ...item, deployedBy: undefined } : item;
  };
  return {
    name: operator.target.name,
    target: operator.target,
    engine: {
      plan: { ...plan, emptied, record: { ...plan.record, deleted: [...plan.record.deleted, ...taken] } },
      faults,
    },
    foresight: {
      removedEarlier: (group, object) => ("resource" in object ? isOverlooked : isEarlier)(group, object),
      adopt,
    },
  };
}

/**
 * Whether removing the releases in turn would break the order of a shared drain: an object with a finalizer would outlast
 * its operator, or something that it may need.
 */
export function isOutOfTurn({ going, schedule }: Assessment, operator: Member, stack: Member[]): boolean {
  const own = stack.indexOf(operator);
  const turnOf = (item: Item): number => {
    const holder = stack.findIndex(({ engine }) => recordOfItem(engine.plan, item) === "deleted");
    return holder < 0 ? own : holder;
  };
  let latest = -1;
  for (const step of inSteps(going, schedule)) {
    const deleted = step.filter(({ verdict }) => verdict === "delete");
    if (deleted.some(({ item }) => turnOf(item) < latest || turnOf(item) > own)) return true;
    for (const { item, hangs } of deleted) if (hangs) latest = Math.max(latest, turnOf(item));
  }
  return false;
}
