import { unique } from "../../../collections.ts";
import type { ListedObject } from "../../../kube/scan.ts";
import { type Item, toItem } from "../../../model/item.ts";

/** An object of the cluster, with what its metadata tells of who made it. */
export interface Sighting extends Item {
  listed: ListedObject;
  /** The field managers that have written it. */
  managers: string[];
  statusWriters: string[];
  /** For each finalizer, the field managers that put it there. */
  setBy: Record<string, string[]>;
  /** The namespaces of the accounts, Services or claim that it points at. */
  pointsAt?: string[];
  /** Something that ran before has put it into the run's namespace, as a service mesh does with its certificate. */
  furnished?: boolean;
}

export function toSighting(listed: ListedObject): Sighting {
  const item = toItem(listed.kind, listed.object);
  const entries = listed.object.metadata.managedFields ?? [];
  const managersOf = (wanted: (entry: (typeof entries)[number]) => unknown): string[] =>
    unique(entries.filter(wanted).flatMap(({ manager }) => manager ?? []));
  const setBy = Object.fromEntries(
    item.finalizers.map((name) => [
      name,
      managersOf(({ fieldsV1 }) => fieldsV1?.["f:metadata"]?.["f:finalizers"]?.[`v:${JSON.stringify(name)}`]),
    ]),
  );
  return {
    ...item,
    listed,
    managers: managersOf(() => true),
    statusWriters: managersOf(({ fieldsV1 }) => fieldsV1?.["f:status"]),
    setBy,
  };
}
