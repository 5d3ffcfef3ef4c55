import { mapParallel, uniqueBy } from "../../collections.ts";
import type { Client } from "../../kube/client.ts";
import { crds, pathOf, workloads } from "../../kube/paths.ts";
import type { KubeObject, OwnerReference, Workload } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import { type Owner, ownerOf } from "../../model/owner.ts";
import type { Plan, PlannedOperator } from "../../model/plan.ts";
import { deployerOf, type Fate, fateOf } from "../../model/record.ts";
import { clusterExtensions, extensionGroup, extensionKind, installedBy, isExtension } from "./resources.ts";

/** What OLM made of one ClusterExtension, and would lose with it. */
export interface Installed {
  /** The names of its CRDs. */
  kinds: string[];
  /** Those that the garbage collector takes. OLM's Helm applier makes no owner of a bundle's CRD that is marked to keep. */
  crds: KubeObject[];
  deployments: Workload[];
}

export interface Extension extends Installed {
  planned: PlannedOperator;
  /** Absent once it has been deleted. What it owned may still be going. */
  live?: KubeObject;
  deployedBy?: Owner;
  /** Of the extension itself. If that stays, nothing is listed of it. */
  fate: Fate;
}

export function findExtensions(
  client: Client,
  plan: Pick<Plan, "operators" | "release" | "record">,
  orphan?: boolean,
): Promise<Extension[]> {
  return mapParallel(plan.operators.filter(isExtension), 4, async (planned): Promise<Extension> => {
    const live = await client.find(pathOf(clusterExtensions, undefined, planned.name));
    const deployedBy = live && ownerOf(extensionGroup, extensionKind, live.metadata);
    const ours = deployerOf(plan, [deployedBy]);
    const fate = live ? fateOf(plan.record, ours, extensionGroup, extensionKind, live.metadata) : "goes";
    const takesNothing = orphan || fate === "stays";
    const installed = takesNothing ? { kinds: [], crds: [], deployments: [] } : await findInstalled(client, planned);
    return { planned, live, deployedBy, fate, ...installed };
  });
}

/** Labels find the objects, and owner references say whether they go: an orphan keeps its labels. */
export async function findInstalled(client: Client, { name, namespace }: PlannedOperator): Promise<Installed> {
  const query = { labelSelector: installedBy(name) };
  const [definitions, deployments] = await Promise.all([
    client.list(pathOf(crds), (crd: KubeObject) => crd, { query, metadataOnly: true }),
    client.list(pathOf(workloads("Deployment"), namespace), (deployment: Workload) => deployment, { query }),
  ]);
  const ownersOf = ({ metadata }: KubeObject): OwnerReference[] => metadata.ownerReferences ?? [];
  const hasOnly = (object: KubeObject, test: (owner: OwnerReference) => boolean): boolean =>
    ownersOf(object).length > 0 && ownersOf(object).every(test);
  const isIt = (owner: OwnerReference): boolean => isExtension(owner) && owner.name === name;
  const going = new Set<string>();
  for (const owner of uniqueBy([...definitions, ...deployments].flatMap(ownersOf), ({ uid }) => uid)) {
    if (groupOf(owner) !== extensionGroup) continue;
    // The newer applier puts an object set between the extension and its objects.
    const path = pathOf({ ...owner, plural: `${owner.kind.toLowerCase()}s` }, undefined, owner.name);
    const set = isIt(owner) ? undefined : await client.find(path);
    if (set?.metadata.uid !== owner.uid || set.metadata.deletionTimestamp || hasOnly(set, isIt)) going.add(owner.uid);
  }
  const goes = (object: KubeObject): boolean => hasOnly(object, ({ uid }) => going.has(uid));
  const installed = { crds: definitions.filter(goes), deployments: deployments.filter(goes) };
  // A CRD that stays still loses its operator.
  const concerned = installed.deployments.length > 0 ? definitions : installed.crds;
  return { ...installed, kinds: concerned.map(({ metadata }) => metadata.name) };
}
