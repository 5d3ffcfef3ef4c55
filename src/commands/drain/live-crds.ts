import { mapParallel, uniqueBy } from "../../collections.ts";
import { type Crd, crdsIn } from "../../detect/kinds/crds.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { Discovery, type ServedKind } from "../../kube/discovery.ts";
import { crds, pathOf } from "../../kube/paths.ts";
import { kindsOfVersion } from "../../kube/served-kinds.ts";
import { splitResource } from "../../model/kube-object.ts";

/** The cluster's CRDs for these kinds; `*.group` stands for all of a group. Helm does not store those of subcharts. */
export async function liveCrds(client: Client, resources: string[]): Promise<Crd[]> {
  const discovery = new Discovery();
  const served = await mapParallel(resources, 8, async (resource): Promise<ServedKind[]> => {
    if (!resource.startsWith("*.")) return [(await discovery.resolve(client, resource)) ?? []].flat();
    const { group } = splitResource(resource);
    const versions = await discovery.versions(client, group);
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
