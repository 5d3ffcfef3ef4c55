import type { RemovedEarlier } from "../../drain/observe/observer.ts";
import type { Item } from "../../model/item.ts";
import type { ObjectName, OwnerReference } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import { isSomeoneElse, type Owner } from "../../model/owner.ts";
import { type ReleaseRecord, recordedAs } from "../../model/record.ts";
import { extensionGroup, isExtension } from "../../olm/extensions/resources.ts";

/** What other steps of the same run remove. */
export interface Removals {
  /** What their drains take. */
  uids: ReadonlySet<string>;
  records: ReleaseRecord[];
  /** The releases of those records. */
  releases: Owner[];
}

export function recordedIn(records: ReleaseRecord[]): (group: string, object: ObjectName) => boolean {
  return (group, object) => records.some((record) => recordedAs(record, group, object) === "deleted");
}

/** For judging a step before those ahead of it have run. */
export function removedBy(removals: Removals): RemovedEarlier {
  const isRecorded = recordedIn(removals.records);
  return (group, object) =>
    removals.uids.has(object.uid) ||
    isRecorded(group, object) ||
    ("ownerReferences" in object && follows(removals, object));
}

/** For a step after them. The garbage collector may not have come round to all yet, and what cannot hang is as good as gone. */
export function fadingAfter(removals: Removals): RemovedEarlier {
  return (_, object) =>
    "ownerReferences" in object && !!object.bystander && object.finalizers.length === 0 && follows(removals, object);
}

/** Its owners go. Controllers copy a release's marks to what they make, as to a ReplicaSet or to Endpoints. */
function follows({ uids, records, releases }: Removals, { ownerReferences, namespace, ...item }: Item): boolean {
  if (item.keep) return false;
  const marked = item.deployedBy && releases.some((release) => !isSomeoneElse(item.deployedBy, release));
  if (ownerReferences.length === 0) return !!marked && item.resource === "endpoints";
  return ownerReferences.every(
    (owner) =>
      uids.has(owner.uid) ||
      records.some((record) => isGoingExtension(record, owner)) ||
      records.some((record) =>
        [namespace, undefined].some(
          (place) =>
            recordedAs(record, groupOf(owner), { ...owner, namespace: place }) === "deleted" && (place || marked),
        ),
      ),
  );
}

/** An object set is named after its extension and its revision. */
function isGoingExtension({ installed }: ReleaseRecord, owner: OwnerReference): boolean {
  if (groupOf(owner) !== extensionGroup) return false;
  const extension = isExtension(owner) ? owner.name : owner.name.replace(/-\d+$/, "");
  return (installed?.releases ?? []).some(({ name }) => name === extension);
}
