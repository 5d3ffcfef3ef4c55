import { mapParallel } from "../../../collections.ts";
import { isBuiltInGroup } from "../../../detect/kinds/api-groups.ts";
import { isWorkload } from "../../../detect/operators/candidates.ts";
import type { Client } from "../../../kube/client.ts";
import type { ServedKind } from "../../../kube/discovery.ts";
import { type ListedObject, scan } from "../../../kube/scan.ts";
import { type Item, toItem } from "../../../model/item.ts";
import { nameOf, type ObjectName, splitResource } from "../../../model/kube-object.ts";
import type { ReleaseRecord } from "../../../model/record.ts";
import { OperatorSearch } from "../../doctor/operator-search.ts";
import { recordedIn } from "../../drain/removed-earlier.ts";

/**
 * The objects outside a namespace whose only operator runs in it, and came by no release of the run, as with kubectl.
 * No drain looks after those. `records` are the run's.
 */
export async function strandedElsewhere(
  client: Client,
  namespace: string,
  contents: ListedObject[],
  { kinds, records }: { kinds: ServedKind[]; records: ReleaseRecord[] },
): Promise<{ item: Item; operator: ObjectName }[]> {
  const isReleased = ({ kind, object }: ListedObject): boolean =>
    recordedIn(records)(splitResource(kind.resource).group, nameOf(object));
  const unreleased = contents.flatMap((listed) => {
    const { uid, ownerReferences = [] } = listed.object.metadata;
    return isWorkload(listed.object) && ownerReferences.length === 0 && !isReleased(listed) ? [uid] : [];
  });
  if (unreleased.length === 0) return [];
  const custom = kinds.filter(({ resource }) => !isBuiltInGroup(splitResource(resource).group));
  const staysHeld = (listed: ListedObject): boolean =>
    listed.object.metadata.namespace !== namespace && !!listed.object.metadata.finalizers && !isReleased(listed);
  const { found } = await scan(client, custom, undefined, staysHeld);
  const search = await OperatorSearch.read(client, namespace);
  const lost = await mapParallel(found, 8, async ({ kind, object }) => {
    const item = toItem(kind, object);
    for (const finalizer of item.finalizers) {
      const able = (await search.serving({ ...item, finalizer })).map(({ operator }) => operator);
      const operator = able.find(({ uid }) => unreleased.includes(uid));
      if (operator && able.every((one) => one.namespace === namespace)) return [{ item, operator }];
    }
    return [];
  });
  return lost.flat();
}
