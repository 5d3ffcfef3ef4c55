import { mapParallel, unique } from "../collections.ts";
import type { KubeObject } from "../model/kube-object.ts";
import { groupOf, type Manifest } from "../model/manifest.ts";
import type { Client } from "./client.ts";
import { Discovery, type ResourceList, type ServedKind } from "./discovery.ts";
import { pathOf } from "./paths.ts";
import { type ReadFailure, readFailureOf } from "./read-failure.ts";

/** The kinds of one API version that can be listed. */
export async function kindsOfVersion(client: Client, apiVersion: string, once = false): Promise<ServedKind[]> {
  const [group, version] = apiVersion.includes("/") ? apiVersion.split("/") : ["", apiVersion];
  const list = await client.find<ResourceList>(
    pathOf({ apiVersion: group ? apiVersion : (version as string), plural: "" }).slice(0, -1),
    { once },
  );
  return (list?.resources ?? [])
    .filter(({ name, verbs }) => !name.includes("/") && verbs?.includes("list"))
    .map(({ name, kind, namespaced }) => ({
      resource: group ? `${name}.${group}` : name,
      apiVersion,
      plural: name,
      kind,
      namespaced,
    }));
}

/** Every kind that the cluster lists, in its preferred version. One dead APIService does not hide the others. */
export async function allKinds(client: Client): Promise<{ kinds: ServedKind[]; readFailures: ReadFailure[] }> {
  const { groups } = await client.request<{ groups: { versions: { groupVersion: string }[] }[] }>("GET", "/apis");
  const readFailures: ReadFailure[] = [];
  const versions = ["v1", ...groups.flatMap((group) => group.versions.map(({ groupVersion }) => groupVersion))];
  const lists = await mapParallel(versions, 16, (apiVersion) =>
    kindsOfVersion(client, apiVersion, true).catch((error: unknown) => {
      readFailures.push(readFailureOf({ type: "api", apiVersion }, error));
      return [];
    }),
  );
  const found = lists.flat().filter(({ plural }) => plural !== "events" && plural !== "componentstatuses");
  return {
    kinds: unique(found.map(({ resource }) => resource)).map(
      (name) => found.find(({ resource }) => resource === name) as ServedKind,
    ),
    readFailures,
  };
}

/** Where the kinds of the group `extensions` went. */
const successors = ["apps", "networking.k8s.io"];

/**
 * Each manifest with its kind as the cluster serves it, in another version if its own has been retired. One whose kind
 * is not served at all cannot exist, and is left out.
 */
export async function withServedKinds(
  client: Client,
  manifests: Manifest[],
): Promise<{ manifest: Manifest; kind: ServedKind }[]> {
  const kindsOf = async (versions: string[]): Promise<ServedKind[]> =>
    (await mapParallel(unique(versions), 8, (apiVersion) => kindsOfVersion(client, apiVersion))).flat();
  const kinds = await kindsOf(manifests.map(({ apiVersion }) => apiVersion));
  const asWritten = (manifest: Manifest): ServedKind | undefined =>
    kinds.find(({ apiVersion, kind }) => apiVersion === manifest.apiVersion && kind === manifest.kind);

  const groupsOf = (manifest: Manifest): string[] =>
    groupOf(manifest) === "extensions" ? successors : [groupOf(manifest)];
  const groups = unique(manifests.filter((manifest) => !asWritten(manifest)).flatMap(groupsOf)).filter(Boolean);
  const discovery = new Discovery();
  const versions = await mapParallel(groups, 8, async (group) =>
    (await discovery.versions(client, group)).map((version) => `${group}/${version}`),
  );
  const others = await kindsOf(versions.flat());
  return manifests.flatMap((manifest) => {
    const kind =
      asWritten(manifest) ??
      others.find((one) => one.kind === manifest.kind && groupsOf(manifest).includes(groupOf(one)));
    return kind ? [{ manifest, kind }] : [];
  });
}

/** Where Helm puts an object: in the namespace that it names, or else the release's. Nothing if it is cluster-scoped. */
export function namespaceOf(kind: ServedKind, { metadata }: KubeObject, releaseNamespace: string): string | undefined {
  return kind.namespaced ? (metadata.namespace ?? releaseNamespace) : undefined;
}

export function pathOfManifest(kind: ServedKind, manifest: KubeObject, releaseNamespace: string): string {
  return pathOf(kind, namespaceOf(kind, manifest, releaseNamespace), manifest.metadata.name);
}
