import { mapParallel, unique } from "../../../collections.ts";
import { ApiError } from "../../../kube/api-error.ts";
import { pathOfItem } from "../../../kube/paths.ts";
import { remove } from "../../../kube/removal.ts";
import type { Item } from "../../../model/item.ts";
import { OperatorSearch } from "../../doctor/operator-search.ts";
import { isStuck } from "../../rescue/stuck-objects.ts";
import { failuresAmong, type Look } from "../footprint/footprint.ts";
import type { Trial } from "../trial.ts";

export function hangingAmong<T extends Item>(items: T[]): T[] {
  return items.filter((item) => isStuck(item, []));
}

/** A delete that is refused leaves its object in the next look, where it is reported or tried again. */
export async function deleteAll({ client }: Trial, items: Item[]): Promise<void> {
  const living = items.filter(({ terminating }) => !terminating);
  await mapParallel(living, 8, (item) =>
    remove(client.within({ deadline: Date.now() + 10_000 }), pathOfItem(item), item.uid).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
    }),
  );
}

/**
 * The run's objects whose owners have all gone. The garbage collector takes them, but needs up to half a minute to
 * notice a new kind, and meanwhile a pod among them would still run finalizers.
 */
function garbageIn({ footprint }: Trial, look: Look): Item[] {
  const { made } = look;
  const present = new Set(made.map(({ uid }) => uid));
  const isGone = ({ uid }: { uid: string }): boolean => footprint.knowledge.certain.has(uid) && !present.has(uid);
  if (failuresAmong(look, footprint.resources).length > 0) return [];
  return made.filter(({ ownerReferences }) => ownerReferences.length > 0 && ownerReferences.every(isGone));
}

/** Whether pods are still ending or garbage is left, after helping that along. */
export async function isWindingDown(trial: Trial, look: Look): Promise<boolean> {
  const garbage = garbageIn(trial, look).filter(({ terminating }) => !terminating);
  await deleteAll(trial, garbage);
  const ending = look.made.filter((one) => one.resource === "pods" && one.terminating && one.finalizers.length === 0);
  return garbage.length + ending.length > 0;
}

/** Those of these objects that have a finalizer which no running workload could serve. */
export async function unserved<T extends Item>({ client }: Trial, items: T[]): Promise<T[]> {
  const held = items.filter(({ finalizers }) => finalizers.length > 0);
  if (held.length === 0) return [];
  const search = await OperatorSearch.read(client, undefined);
  const uses = held.flatMap((item) => item.finalizers.map((finalizer) => ({ item, finalizer })));
  const serving = await mapParallel(uses, 8, ({ item, finalizer }) => search.serving({ ...item, finalizer }));
  return unique(uses.filter((_, index) => !serving[index]?.some(({ running }) => running)).map(({ item }) => item));
}
