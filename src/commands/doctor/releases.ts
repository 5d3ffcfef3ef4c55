import { guardPrefix, isComponent } from "../../guard/names.ts";
import { displacedRecords, type RecordLabels } from "../../helm/records.ts";
import { type ListedRelease, listReleases } from "../../helm/releases.ts";
import type { Client } from "../../kube/client.ts";
import type { ListedObject } from "../../kube/scan.ts";

/** `namespace` is where it is installed. */
export interface LocatedRelease extends ListedRelease {
  /** Where its record lies, if that is elsewhere. Helm finds it only there. */
  storedIn?: string;
}

/** The releases that Helm lists for a namespace, and those that are installed there and matter to a diagnosis. */
export async function locateReleases(
  client: Client,
  namespace: string | undefined,
  objects: Promise<ListedObject[]>,
): Promise<LocatedRelease[]> {
  const [listed, seen] = await Promise.all([listReleases(namespace), objects]);
  const standDowns = seen.flatMap(({ object }) => (isComponent(object, "stand-down") ? [object.metadata.name] : []));
  const matters = ({ name, status }: RecordLabels): boolean =>
    status === "uninstalling" || standDowns.some((standDown) => standDown.startsWith(guardPrefix(name)));
  const displaced = (await displacedRecords(client, matters))
    .filter(
      ({ status, targetNamespace }) => status !== "uninstalled" && (namespace ?? targetNamespace) === targetNamespace,
    )
    .map(({ name, status, revision, targetNamespace, namespace: storedIn }) => ({
      name,
      namespace: targetNamespace,
      status,
      revision: String(revision),
      storedIn,
    }));
  const rest = listed
    .filter((one) => !displaced.some((other) => one.name === other.name && one.namespace === other.namespace))
    .map((release) => ({ ...release, storedIn: release.namespace === namespace ? undefined : namespace }));
  return [...displaced, ...rest];
}
