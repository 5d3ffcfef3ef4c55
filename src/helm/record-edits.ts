import type { Client } from "../kube/client.ts";
import { endpoint, pathOf } from "../kube/paths.ts";
import type { ReleaseName } from "../model/plan.ts";
import { type RecordHolder, releaseIn, withRelease } from "./record-encoding.ts";
import { recordResource } from "./records.ts";

type Revision = ReleaseName & { revision: number };

/** The parts of a release that Helm builds objects from when it uninstalls. */
export interface Manifests {
  manifest?: string;
  hooks?: { manifest: string; events?: string[] }[];
}

/** Nothing if the records lie outside the cluster. */
function pathTo({ name, namespace, revision }: Revision): string | undefined {
  const resource = recordResource();
  return resource && pathOf(endpoint("v1", resource), namespace, `sh.helm.release.v1.${name}.v${revision}`);
}

/** By an update, since Helm needs that right too. It fails if the record has changed meanwhile. */
async function update(
  client: Client,
  revision: Revision,
  change: (record: RecordHolder) => Promise<RecordHolder>,
): Promise<void> {
  const path = pathTo(revision);
  const record = path && (await client.find<RecordHolder>(path));
  if (record) await client.request("PUT", path, { body: await change(record) });
}

export async function readRecordAnnotation(
  client: Client,
  revision: Revision,
  key: string,
): Promise<string | undefined> {
  const path = pathTo(revision);
  return path && (await client.find(path))?.metadata.annotations?.[key];
}

export function annotateRecord(client: Client, revision: Revision, key: string, value: string): Promise<void> {
  return update(client, revision, async ({ metadata, ...record }) => ({
    ...record,
    metadata: { ...metadata, annotations: { ...metadata.annotations, [key]: value } },
  }));
}

export function editManifests(
  client: Client,
  revision: Revision,
  edit: (stored: Manifests) => Promise<Manifests>,
): Promise<void> {
  return update(client, revision, async (record) => {
    const release = (await releaseIn(record)) as Manifests;
    return withRelease(record, { ...release, ...(await edit(release)) });
  });
}
