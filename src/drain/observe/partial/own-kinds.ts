import { unique } from "../../../collections.ts";
import { Failure } from "../../../failure.ts";
import type { Client } from "../../../kube/client.ts";
import { Discovery, type ServedKind } from "../../../kube/discovery.ts";
import { kindsOfVersion } from "../../../kube/served-kinds.ts";
import { splitResource } from "../../../model/kube-object.ts";
import type { Plan } from "../../../model/plan.ts";

/**
 * A chart without CRDs shows neither a kind's plural nor its scope, so a guard may have guessed them. A wrong guess
 * would look like a kind with no objects. Returns the release's other custom kinds, which the guard does not look at.
 */
export async function checkOwnKinds(client: Client, plan: Plan): Promise<string[]> {
  const { kinds, carriers, record, visible, related } = plan;
  const guarded = kinds.flatMap(({ resource, external }) => (external ? splitResource(resource).group : []));
  if (guarded.length === 0) return [];
  const objects = record.deleted.map((key) => key.split("/"));
  const unseen: string[] = [];
  for (const group of unique(objects.map(([name = ""]) => name))) {
    // The client looks among every kind, and needs no role for that.
    const custom = group.includes(".") && !group.endsWith(".k8s.io");
    if (!guarded.includes(group) && !(related && custom)) continue;
    for (const { resource, kind, namespaced } of await kindsOfGroup(client, group)) {
      const places = objects.flatMap((key) => (key[0] === group && key[1] === kind ? [key[2] ?? ""] : []));
      if (places.length === 0 || carriers.some((carrier) => carrier.resource === resource && !carrier.guessed))
        continue;
      const planned = kinds.find((other) => other.resource === resource);
      if (!planned && guarded.includes(group))
        throw new Failure(
          `the release has ${kind} objects, but the guard does not cover ${resource}`,
          `Nothing was deleted. Inject the chart with --kind ${resource}`,
        );
      if (!planned && !related?.includes(resource)) unseen.push(resource);
      if (planned?.role === "own" && visible && !(namespaced && places.every((place) => visible.includes(place))))
        throw new Failure(
          `the release's ${resource} lie outside the namespaces that the guard may read`,
          "Nothing was deleted. It needs rights in the whole cluster, which finalizerGuard.rbac.clusterWide=true gives a hook",
        );
    }
  }
  return unique(unseen);
}

async function kindsOfGroup(client: Client, group: string): Promise<ServedKind[]> {
  const versions = await new Discovery().versions(client, group);
  return (await Promise.all(versions.map((version) => kindsOfVersion(client, `${group}/${version}`)))).flat();
}
