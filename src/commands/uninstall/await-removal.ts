import { groupBy, mapParallel, uniqueBy } from "../../collections.ts";
import { type Evidence, failingConditions } from "../../diagnose/evidence.ts";
import { mostReported } from "../../diagnose/stuck-report.ts";
import { tolerate } from "../../kube/api-error.ts";
import { type Client, metadataAccept } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { pathOf, pathOfItem, pods } from "../../kube/paths.ts";
import { untilNone } from "../../kube/removal.ts";
import { pathOfManifest, withServedKinds } from "../../kube/served-kinds.ts";
import type { Item } from "../../model/item.ts";
import { type KubeObject, type NameWithFinalizers, nameOf } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import type { Operator } from "../../model/operator.ts";
import { helmRelease, ownerOf, sameOwner } from "../../model/owner.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { labelQuery } from "../../model/selector.ts";

export interface RemainingObject {
  object: NameWithFinalizers;
  conditions: Evidence[];
}

/**
 * Waits until the release's objects and its operators' pods are really gone, and returns what is left at the deadline.
 * An install over a CRD that is still terminating says "deployed", and then loses it.
 */
export async function awaitRemoval(
  { client, signal }: Cluster,
  {
    release,
    objects,
    dependents,
    operators,
  }: { release: ReleaseName; objects: Manifest[]; dependents: Item[]; operators: Operator[] },
  deadline: number,
): Promise<RemainingObject[]> {
  let paths: { kind: string; path: string; uid?: string }[] = (await withServedKinds(client, objects)).map(
    ({ kind, manifest }) => ({
      kind: kind.kind,
      path: pathOfManifest(kind, manifest, release.namespace),
    }),
  );
  paths.push(...dependents.map((item) => ({ kind: item.kind, path: pathOfItem(item), uid: item.uid })));
  const look = async (): Promise<{ object: KubeObject; path?: string }[]> => {
    const found = await mapParallel(paths, 16, async ({ kind, path, uid }) => {
      const metadata = (await client.find(path, { accept: metadataAccept() }))?.metadata;
      // One that another release has taken over, or made anew, is not ours to wait for.
      const ours =
        metadata &&
        (uid
          ? metadata.uid === uid
          : metadata.deletionTimestamp || sameOwner(ownerOf("", kind, metadata), helmRelease(release)));
      return ours ? [{ object: { apiVersion: "", kind, metadata }, path }] : [];
    });
    const present = groupBy(found.flat(), ({ path }) => path);
    paths = paths.filter(({ path }) => present.has(path));
    return [
      ...found.flat(),
      ...(await Promise.all(operators.map((operator) => podsOf(client, operator))))
        .flat()
        .map((object) => ({ object })),
    ];
  };
  const left = uniqueBy(await untilNone(look, deadline, signal), ({ object }) => object.metadata.uid);
  return mapParallel(left, 4, async ({ object, path }, index) => ({
    object: { ...nameOf(object), finalizers: object.metadata.finalizers },
    conditions: path && index < mostReported ? failingConditions(await client.find(path)) : [],
  }));
}

async function podsOf(client: Client, { name, namespace, podLabels }: Operator): Promise<KubeObject[]> {
  // A selector may be shared with another release's pods, but a pod is also named after its workload.
  const pick = ({ metadata }: KubeObject): KubeObject[] =>
    metadata.name.startsWith(`${name}-`.slice(0, 58)) ? [{ apiVersion: "v1", kind: "Pod", metadata }] : [];
  const options = { metadataOnly: true, query: { labelSelector: labelQuery(podLabels) } };
  return (await tolerate(client.list(pathOf(pods, namespace), pick, options), 403))?.flat() ?? [];
}
