import { mapParallel } from "../../../collections.ts";
import { goesWithRelease } from "../../../detect/kinds/crds.ts";
import { exitCodes, Failure } from "../../../failure.ts";
import { parseManifests } from "../../../helm/parse-manifests.ts";
import { editManifests, type Manifests } from "../../../helm/record-edits.ts";
import { recordResource } from "../../../helm/records.ts";
import type { StoredRelease } from "../../../helm/releases.ts";
import { tolerate } from "../../../kube/api-error.ts";
import { type Client, metadataAccept } from "../../../kube/client.ts";
import { crds, pathOf } from "../../../kube/paths.ts";
import { pathOfManifest, withServedKinds } from "../../../kube/served-kinds.ts";
import type { KubeObject } from "../../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../../model/manifest.ts";
import { annotatedRelease, keepPolicyOf } from "../../../model/owner.ts";
import { kubectlCommand } from "../../../printed-commands.ts";

/** An object of a release that Helm cannot build, since the cluster no longer serves its API version. */
export interface Unserved {
  manifest: Manifest;
  /** The version under which it is served now. Without one, no such object can exist. */
  servedAs?: string;
}

/** Refuses where Helm cannot be helped, or where objects may exist that nobody can reach. */
export async function findUnserved(client: Client, manifests: Manifest[]): Promise<Unserved[]> {
  const served = new Map(
    (await withServedKinds(client, manifests)).map(({ manifest, kind }) => [manifest, kind.apiVersion]),
  );
  const unserved = manifests.flatMap((manifest) =>
    served.get(manifest) === manifest.apiVersion ? [] : [{ manifest, servedAs: served.get(manifest) }],
  );
  const [first] = unserved;
  if (first && !recordResource())
    throw new Failure(
      `Helm cannot build ${first.manifest.kind} of ${first.manifest.apiVersion}, which is no longer served, and its records lie outside the cluster`,
      "Nothing was deleted. Install the CRD of that kind again, and run this again.",
      exitCodes.refused,
    );
  await requireNoCrds(
    client,
    unserved.flatMap(({ manifest, servedAs }) => (servedAs ? [] : manifest)),
  );
  return unserved;
}

/** A CRD that serves no version still holds its objects. */
async function requireNoCrds(client: Client, manifests: Manifest[]): Promise<void> {
  if (manifests.length === 0) return;
  const listing = client.list(pathOf(crds), ({ metadata }: KubeObject) => metadata.name, {
    metadataOnly: true,
    once: true,
  });
  const ofGroups = ((await tolerate(listing, 403)) ?? []).filter((name) =>
    manifests.some((manifest) => name.endsWith(`.${groupOf(manifest)}`)),
  );
  for (const name of ofGroups) {
    const crd = await client.find<KubeObject<{ group: string; names: { kind: string } }>>(
      pathOf(crds, undefined, name),
    );
    if (manifests.some((manifest) => manifest.kind === crd?.spec?.names.kind && groupOf(manifest) === crd.spec.group))
      throw new Failure(
        `CRD ${name} exists but is not served, so the release's objects of it cannot be seen`,
        `Have it serve a version, and run this again. See why it does not: ${kubectlCommand("describe", "crd", name)}`,
        exitCodes.refused,
      );
  }
}

/**
 * Helm deletes nothing unless it can build every object, and has no flag for that. So while `uninstall` runs, the record
 * names such objects by the version that is served, and lacks those that have none.
 */
export async function withBuildableRecord(
  client: Client,
  stored: StoredRelease,
  uninstall: () => Promise<void>,
): Promise<void> {
  let original: Manifests | undefined;
  await editManifests(client, stored, async ({ manifest = "", hooks = [] }) => {
    original = { manifest, hooks };
    const documents = await mapParallel(manifest.split(/^---(?=\s|$)/m), 4, (text) =>
      mended(client, stored, text, goesWithRelease),
    );
    const ofHooks = await mapParallel(hooks, 4, async (hook) => {
      const runs = hook.events?.some((event) => event.endsWith("-delete"));
      const text = runs ? await mended(client, stored, hook.manifest, () => true) : hook.manifest;
      return text.trim() ? [{ ...hook, manifest: text }] : [];
    });
    return { manifest: documents.join("---"), hooks: ofHooks.flat() };
  });
  try {
    await uninstall();
  } finally {
    // What the record lacks does not exist, so failing here harms nothing that is left to do.
    await editManifests(client.within({}), stored, async () => original ?? {}).catch(() => {});
  }
}

async function mended(
  client: Client,
  stored: StoredRelease,
  text: string,
  isBuilt: (manifest: Manifest) => boolean,
): Promise<string> {
  const manifests = parseManifests(text).filter(isBuilt);
  const served = await withServedKinds(client, manifests);
  if (
    manifests.every((one) =>
      served.some(({ manifest, kind }) => manifest === one && kind.apiVersion === one.apiVersion),
    )
  )
    return text;
  const documents = await mapParallel(served, 4, async ({ kind, manifest: { source, list, ...object } }) => {
    // The drain goes by API group, so it has not judged an object whose kind has moved to another.
    if (groupOf(kind) !== groupOf(object)) {
      const live = await client.find(pathOfManifest(kind, object, stored.targetNamespace), {
        accept: metadataAccept(),
      });
      const release = live && annotatedRelease(live.metadata);
      const taken = release && (release.name !== stored.name || release.namespace !== stored.targetNamespace);
      if (taken || (live && keepPolicyOf(live.metadata))) return [];
    }
    return JSON.stringify({ ...object, apiVersion: kind.apiVersion });
  });
  return `\n${documents.flat().join("\n---\n")}\n`;
}
