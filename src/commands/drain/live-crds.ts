import { mapParallel, unique, uniqueBy } from "../../collections.ts";
import { isBuiltInGroup } from "../../detect/kinds/api-groups.ts";
import { type Crd, crdsIn } from "../../detect/kinds/crds.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { Discovery, type ServedKind } from "../../kube/discovery.ts";
import { crds, pathOf } from "../../kube/paths.ts";
import { kindsOfVersion } from "../../kube/served-kinds.ts";
import { splitResource } from "../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../model/manifest.ts";

/** The cluster's CRDs for these kinds; `*.group` stands for all of a group. Helm does not store those of subcharts. */
export async function liveCrds(client: Client, resources: string[]): Promise<Crd[]> {
  const discovery = new Discovery(client);
  const served = await mapParallel(resources, 8, async (resource): Promise<ServedKind[]> => {
    if (!resource.startsWith("*.")) return [(await discovery.resolve(resource)) ?? []].flat();
    const { group } = splitResource(resource);
    const versions = await discovery.versions(group);
    return (await Promise.all(versions.map((version) => kindsOfVersion(client, `${group}/${version}`)))).flat();
  });
  const distinct = uniqueBy(served.flat(), ({ resource }) => resource);
  return mapParallel(distinct, 4, async ({ resource, kind, namespaced }) => {
    // The schema only helps with the order.
    const definition = await tolerate(client.find(pathOf(crds, undefined, resource), { once: true }), 403);
    const bare = { apiVersion: crds.apiVersion, kind: "CustomResourceDefinition", metadata: { name: resource } };
    return {
      resource,
      group: splitResource(resource).group,
      kind,
      namespaced,
      manifest: bare,
      ...crdsIn(definition ? [definition] : [])[0],
      goes: false,
    };
  });
}

/** Each manifest with its kind as the cluster serves it. One whose kind is not served cannot exist, and is left out. */
export async function withServedKinds(
  client: Client,
  manifests: Manifest[],
): Promise<{ manifest: Manifest; kind: ServedKind }[]> {
  const kinds = (
    await mapParallel(unique(manifests.map(({ apiVersion }) => apiVersion)), 8, (apiVersion) =>
      kindsOfVersion(client, apiVersion),
    )
  ).flat();
  return manifests.flatMap((manifest) => {
    const kind = kinds.find(
      ({ apiVersion, kind: name }) => apiVersion === manifest.apiVersion && name === manifest.kind,
    );
    return kind ? [{ manifest, kind }] : [];
  });
}

export function isCustomResource(manifest: Manifest): boolean {
  return !isBuiltInGroup(groupOf(manifest));
}
