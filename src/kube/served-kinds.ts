import { mapParallel, unique } from "../collections.ts";
import { messageOf } from "../failure.ts";
import { oneLine } from "../text.ts";
import { hasStatus } from "./api-error.ts";
import type { Client } from "./client.ts";
import type { ResourceList, ServedKind } from "./discovery.ts";
import type { KubeObject } from "./objects.ts";
import { pathOf } from "./paths.ts";

/** What could not be read, and why. A look at a whole cluster goes on without it, and says so. */
export interface Gap {
  what: string;
  cause: string;
  forbidden: boolean;
}

export function gapOf(what: string, error: unknown): Gap {
  return { what, cause: oneLine(messageOf(error), 400), forbidden: hasStatus(error, 403) };
}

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
export async function allKinds(client: Client): Promise<{ kinds: ServedKind[]; gaps: Gap[] }> {
  const { groups } = await client.request<{ groups: { versions: { groupVersion: string }[] }[] }>("GET", "/apis");
  const gaps: Gap[] = [];
  const versions = ["v1", ...groups.flatMap((group) => group.versions.map(({ groupVersion }) => groupVersion))];
  const lists = await mapParallel(versions, 16, (apiVersion) =>
    kindsOfVersion(client, apiVersion, true).catch((error: unknown) => {
      gaps.push(gapOf(`the API ${apiVersion}`, error));
      return [];
    }),
  );
  const found = lists.flat().filter(({ plural }) => plural !== "events" && plural !== "componentstatuses");
  return {
    kinds: unique(found.map(({ resource }) => resource)).map(
      (name) => found.find(({ resource }) => resource === name) as ServedKind,
    ),
    gaps,
  };
}

export interface Sighting {
  kind: ServedKind;
  /** Its metadata alone. */
  object: KubeObject;
}

/** The objects of all these kinds that `wanted` picks, in one namespace or in the whole cluster. */
export async function scan(
  client: Client,
  kinds: ServedKind[],
  namespace: string | undefined,
  wanted: (sighting: Sighting) => boolean,
): Promise<{ found: Sighting[]; gaps: Gap[] }> {
  const gaps: Gap[] = [];
  const lists = await mapParallel(
    kinds.filter(({ namespaced }) => namespaced || !namespace),
    8,
    async (kind) => {
      const pick = ({ metadata }: KubeObject): Sighting[] =>
        [{ kind, object: { apiVersion: kind.apiVersion, kind: kind.kind, metadata } }].filter(wanted);
      try {
        return await client.list(pathOf(kind, namespace), pick, { metadataOnly: true, once: true });
      } catch (error) {
        // A kind that went since discovery has no objects.
        if (!hasStatus(error, 404, 405)) gaps.push(gapOf(kind.resource, error));
        return [];
      }
    },
  );
  return { found: lists.flat(2), gaps };
}

export function describeGaps(gaps: Gap[]): string[] {
  const forbidden = unique(gaps.filter((gap) => gap.forbidden).map(({ what }) => what)).sort();
  const more = forbidden.length > 8 ? ` and ${forbidden.length - 8} more` : "";
  return [
    ...(forbidden.length > 0
      ? [`could not see, for lack of permission: ${forbidden.slice(0, 8).join(", ")}${more}`]
      : []),
    ...gaps.filter((gap) => !gap.forbidden).map(({ what, cause }) => `could not see ${what}: ${cause}`),
  ];
}
