import { mapParallel, unique } from "../collections.ts";
import type { Manifest } from "../model/manifest.ts";
import type { Client } from "./client.ts";
import type { ResourceList, ServedKind } from "./discovery.ts";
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
