import { mapParallel } from "../../collections.ts";
import { type StuckHook, stuckHooks } from "../../diagnose/stored-hooks.ts";
import { guardPrefix, isComponent } from "../../guard/names.ts";
import { guardsIn } from "../../guard/rendered-guard.ts";
import { parseManifests } from "../../helm/parse-manifests.ts";
import { displacedRecords, type RecordLabels } from "../../helm/records.ts";
import { type ListedRelease, listReleases, readRelease } from "../../helm/releases.ts";
import type { Client } from "../../kube/client.ts";
import { type ReadFailure, readFailureOf } from "../../kube/read-failure.ts";
import type { ListedObject } from "../../kube/scan.ts";
import { hookEvents, isDeleteHook, type Manifest } from "../../model/manifest.ts";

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

/** A release that is left `uninstalling`, with what its record holds. */
export interface UnfinishedUninstall {
  release: LocatedRelease;
  /** Without hooks. */
  manifests: Manifest[];
  deleteHooks: Manifest[];
  stuckHooks: StuckHook[];
  /** Its values set `finalizerGuard.dryRun`. */
  dryRun: boolean;
}

/** A record that cannot be read is noted in `readFailures`. */
export function readUnfinished(
  client: Client,
  releases: LocatedRelease[],
  readFailures: ReadFailure[],
): Promise<UnfinishedUninstall[]> {
  const uninstalling = releases.filter(({ status }) => status === "uninstalling");
  return mapParallel(uninstalling, 4, async (release) => {
    const { stored, dryRun } = await readRelease({
      name: release.name,
      namespace: release.storedIn ?? release.namespace,
    })
      .then((found) => parseManifests(found?.text ?? "", false))
      .then((stored) => ({ stored, dryRun: guardsIn(stored).some(({ plan }) => plan.policy.dryRun) }))
      .catch((error: unknown) => {
        readFailures.push(readFailureOf({ type: "releases" }, error));
        return { stored: [], dryRun: false };
      });
    const manifests = stored.filter((manifest) => hookEvents(manifest).length === 0);
    const deleteHooks = stored.filter(isDeleteHook);
    return { release, manifests, deleteHooks, dryRun, stuckHooks: await stuckHooks(client, release, deleteHooks) };
  });
}
