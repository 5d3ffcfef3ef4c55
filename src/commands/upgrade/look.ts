import { mapParallel, unique } from "../../collections.ts";
import { isWorkload } from "../../detect/operators/candidates.ts";
import { type Losses, lossesOf } from "../../detect/upgrade/losses.ts";
import { inManifest, removalsOf, survivesUpgrade } from "../../detect/upgrade/removals.ts";
import { previewDrain } from "../../drain/drain.ts";
import { grantsTo, readRights } from "../../drain/observe/live-rights.ts";
import type { RemovedEarlier } from "../../drain/observe/observer.ts";
import { isGuardObject } from "../../guard/names.ts";
import { hasStatus } from "../../kube/api-error.ts";
import { type Client, metadataAccept } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { pathOfManifest, withServedKinds } from "../../kube/served-kinds.ts";
import type { Item } from "../../model/item.ts";
import { nameOf, splitResource } from "../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../model/manifest.ts";
import type { Plan, Policy } from "../../model/plan.ts";
import { namespacesIn, type ReleaseRecord, recordKey } from "../../model/record.ts";
import { lostExtensions } from "../../olm/extensions/losses.ts";
import { withInstalled } from "../../olm/extensions/plan.ts";
import { type EnginePlan, makeEnginePlan } from "../drain/engine-plan.ts";
import { recordedIn } from "../drain/removed-earlier.ts";
import type { Target } from "../drain/target.ts";
import { confineToVisible } from "../drain/visible-namespaces.ts";
import { lossesOfExtensions } from "./extensions.ts";
import { type Obstacle, obstaclesIn, type Records } from "./obstacles.ts";

/** What an upgrade takes away, and the live objects that this would harm. */
export interface UpgradeLook {
  obstacles: Obstacle[];
  /** Kinds that lose their operator, and could not be listed. */
  unseen: string[];
  items: Item[];
  records: Records;
  /** It deletes nothing. Its record lists what Helm deletes, apart from custom resources. */
  engine: Pick<EnginePlan, "plan" | "faults">;
  /** The release's workloads, so that none is taken for a second install. */
  ownWorkloads: RemovedEarlier;
}

/** Nothing if the upgrade takes nothing away that could do harm. `rendered` is the new revision. */
export async function lookAtUpgrade(
  { client, signal }: Cluster,
  target: Target,
  rendered: Manifest[],
  wishes: Partial<Policy>,
): Promise<UpgradeLook | undefined> {
  const { namespace } = target.release;
  const { plan: whole, inventory: before, faults } = await makeEnginePlan(client, target, wishes);
  const recordOf = (manifests: Manifest[]): ReleaseRecord => ({
    ...whole.record,
    deleted: manifests.map((manifest) =>
      recordKey(groupOf(manifest), { ...nameOf(manifest), namespace: manifest.metadata.namespace ?? namespace }),
    ),
    kept: [],
    hook: [],
  });
  const { removed, left } = await sortRemovals(client, removalsOf(before.manifests, rendered, namespace), namespace);
  const after = [...rendered.filter((manifest) => !isGuardObject(manifest)), ...left];
  const upgrade = { before, after, removed, carriers: whole.carriers.map(({ resource }) => resource) };
  const viaOlm = await lossesOfExtensions(client, lostExtensions(before.manifests, after, removed, namespace));
  const withOlm = ({ crds, service, objects }: Losses): Losses => ({
    crds: [...crds, ...viaOlm.crds],
    service: [...service, ...viaOlm.service],
    objects,
  });
  const possible = withOlm(lossesOf(upgrade));
  const removing = (manifests: Manifest[]): ReleaseRecord => withInstalled(recordOf(manifests), viaOlm.removed);
  const records = { removed: removing(removed), rendered: recordOf(inManifest(rendered)) };
  const plan = await planFor(client, whole, possible, records);
  if (!plan) return undefined;

  const record = removing(removed.filter((manifest) => !possible.objects.includes(manifest)));
  const ownWorkloads = recordedIn([recordOf(before.manifests.filter(isWorkload))]);
  const losses =
    possible.service.length === 0
      ? possible
      : withOlm(
          lossesOf({
            ...upgrade,
            grantedElsewhere: await grantedElsewhere(client, {
              ...plan,
              record: recordOf(inManifest(before.manifests)),
            }),
          }),
        );
  const looking = { ...plan, record, only: [], policy: { ...plan.policy, dryRun: true } };
  const deadline = Date.now() + plan.policy.timeoutSeconds * 1000;
  const { snapshot } = (await previewDrain(client, looking, { deadline, signal, removedEarlier: ownWorkloads }))
    .assessment;
  return {
    obstacles: obstaclesIn(looking, snapshot, losses, records),
    unseen: snapshot.unseen.filter((kind) => losses.service.some(({ resource }) => resource === kind)),
    items: snapshot.items,
    records,
    engine: { plan: { ...plan, record, only: [] }, faults },
    ownWorkloads,
  };
}

/** Helm leaves an object that is marked to keep, and one that the user may not read. */
async function sortRemovals(
  client: Client,
  candidates: Manifest[],
  releaseNamespace: string,
): Promise<Record<"removed" | "left", Manifest[]>> {
  const served = await withServedKinds(client, candidates);
  const stays = await mapParallel(served, 8, ({ manifest, kind }) => {
    const path = pathOfManifest(kind, manifest, releaseNamespace);
    return client.find(path, { accept: metadataAccept() }).then(
      (live) => live !== undefined && survivesUpgrade(live),
      (error: unknown) => hasStatus(error, 403) || Promise.reject(error),
    );
  });
  const left = served.filter((_, index) => stays[index]).map(({ manifest }) => manifest);
  return { removed: candidates.filter((manifest) => !left.includes(manifest)), left };
}

/** What has to be listed. That is no more than needed, since whoever upgrades may have few rights. */
async function planFor(client: Client, whole: Plan, losses: Losses, { removed }: Records): Promise<Plan | undefined> {
  const unplanned = losses.crds
    .filter(({ crd }) => !whole.kinds.some(({ resource }) => resource === crd.resource))
    .map(({ crd: { resource, storedVersion } }) => ({ resource, storedVersion, role: "own" as const, operators: [] }));
  if (losses.crds.length > 0 || losses.service.length > 0)
    return confineToVisible(client, { ...whole, kinds: [...whole.kinds, ...unplanned], record: removed });
  // Only objects of different kinds can need one another.
  const served = (await withServedKinds(client, losses.objects)).map(({ kind }) => kind);
  const kinds = whole.kinds.filter(({ resource }) => served.some((kind) => kind.resource === resource));
  if (kinds.length < 2) return undefined;
  const groups = kinds.map(({ resource }) => `${splitResource(resource).group}/`);
  const places = namespacesIn({
    ...removed,
    deleted: removed.deleted.filter((key) => groups.some((group) => key.startsWith(group))),
  });
  return {
    ...whole,
    kinds,
    carriers: [],
    visible: served.every(({ namespaced }) => namespaced) ? unique(places) : undefined,
  };
}

async function grantedElsewhere(
  client: Client,
  plan: Plan,
): Promise<(namespace: string, account: string) => ReturnType<typeof grantsTo>> {
  const rights = await readRights(client, plan);
  return (namespace, account) => grantsTo(rights, namespace, account).filter(({ released }) => !released);
}
