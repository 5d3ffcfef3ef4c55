import { mapParallel } from "../../collections.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Client } from "../../kube/client.ts";
import { pathOf } from "../../kube/paths.ts";
import { remove } from "../../kube/removal.ts";
import type { ListedObject } from "../../kube/scan.ts";
import { goesWithCsv } from "../../olm/leftovers.ts";
import type { AnyLeftover } from "./leftover-search.ts";

/** What is provably the operator's own: that which OLM itself would remove, and with `--prune` the rest. */
export function toPrune(leftovers: AnyLeftover[], wanted: boolean): { unasked: AnyLeftover[]; asked: AnyLeftover[] } {
  const provable = leftovers.filter(({ doubt }) => !doubt);
  return {
    unasked: provable.filter(goesWithCsv),
    asked: wanted ? provable.filter((leftover) => !goesWithCsv(leftover)) : [],
  };
}

/** Saves and deletes those of these leftovers that have not changed since they were judged, and returns them. */
export async function prune(
  client: Client,
  leftovers: AnyLeftover[],
  backup: Backup | undefined,
): Promise<AnyLeftover[]> {
  const pruned: AnyLeftover[] = [];
  const pathTo = ({ kind, object: { metadata } }: ListedObject): string =>
    pathOf(kind, metadata.namespace, metadata.name);
  backup?.add(
    (await mapParallel(leftovers, 8, (leftover) => client.find(pathTo(leftover)))).flatMap((object) => object ?? []),
  );
  for (const leftover of leftovers) {
    const { uid, resourceVersion } = leftover.object.metadata;
    if (await remove(client, pathTo(leftover), uid, { resourceVersion })) pruned.push(leftover);
  }
  return pruned;
}
