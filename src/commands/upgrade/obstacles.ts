import { covers, type Losses, type LostCrd, type LostService } from "../../detect/upgrade/losses.ts";
import { type Snapshot, serving } from "../../drain/decide/snapshot.ts";
import type { Item } from "../../model/item.ts";
import { splitResource } from "../../model/kube-object.ts";
import type { Plan } from "../../model/plan.ts";
import { type ReleaseRecord, recordedAs } from "../../model/record.ts";
import { neededAmong } from "./needed.ts";

/** A live object that the upgrade would harm. */
export interface Obstacle {
  item: Item;
  cause:
    | { type: "crd-goes"; loss: LostCrd }
    | { type: "unserved"; loss: LostService }
    /** Its finalizer may be run by what that object stands for, as a topic's is by its cluster. */
    | { type: "needed-goes"; needed: Item };
  /** What the upgrade does with it, if it is the release's. */
  own?: "removed" | "rendered";
}

/** `removed` lists what Helm deletes, and `rendered` the new manifest. */
export interface Records {
  removed: ReleaseRecord;
  rendered: ReleaseRecord;
}

export function ownership({ removed, rendered }: Records, item: Item): Obstacle["own"] {
  const isIn = (record: ReleaseRecord): boolean =>
    recordedAs(record, splitResource(item.resource).group, item) === "deleted";
  return isIn(rendered) ? "rendered" : isIn(removed) ? "removed" : undefined;
}

export function obstaclesIn(plan: Plan, snapshot: Snapshot, losses: Losses, records: Records): Obstacle[] {
  const items = snapshot.items.filter(({ bystander }) => !bystander);
  const needs = neededAmong(
    plan.kinds,
    items,
    items.filter((item) => ownership(records, item) === "removed"),
  );

  const causeFor = (item: Item): Obstacle["cause"] | undefined => {
    const crd = losses.crds.find(({ crd }) => crd.resource === item.resource);
    if (crd) return { type: "crd-goes", loss: crd };
    if (item.finalizers.length === 0) return undefined;
    const loss = losses.service.find(({ resource }) => resource === item.resource);
    const servedToday = serving(plan, snapshot.operators, item).length > 0;
    const hasPeer = serving(plan, snapshot.peers, item).some(({ doubt }) => !doubt);
    if (loss && servedToday && !hasPeer && covers(loss.before, item.namespace) && !covers(loss.after, item.namespace))
      return { type: "unserved", loss };
    const needed = needs.get(item);
    return needed && { type: "needed-goes", needed };
  };

  return items.flatMap((item) => {
    const cause = causeFor(item);
    return cause ? [{ item, cause, own: ownership(records, item) }] : [];
  });
}
