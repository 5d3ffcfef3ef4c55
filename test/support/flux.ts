import { gunzipSync, gzipSync } from "node:zlib";
import { parseManifests } from "../../src/helm/parse-manifests.ts";
import { create, get, kubectl, remove } from "./cluster.ts";
import { asYaml } from "./manifests.ts";
import { ok } from "./tools.ts";

export const fluxLabels = { "helm.toolkit.fluxcd.io/name": "app", "helm.toolkit.fluxcd.io/namespace": "flux" };

/** Writes the first record of the release `rel` anew, in `storedIn`. */
export async function rewriteRecord(namespace, storedIn, change = () => {}) {
  const { metadata, ...secret } = await get("secrets", namespace, "sh.helm.release.v1.rel.v1");
  const record = JSON.parse(gunzipSync(Buffer.from(atob(secret.data.release), "base64")));
  change(record);
  await remove("secrets", namespace, metadata.name);
  await create("secrets", {
    ...secret,
    metadata: { name: metadata.name, labels: metadata.labels, namespace: storedIn },
    data: { release: btoa(gzipSync(JSON.stringify(record)).toString("base64")) },
  });
  return record;
}

/** Labels a release as helm-controller 1.6 does: its manifest and its hooks, in the record and in the cluster. */
export async function labelAsFlux(namespace, placed = {}) {
  const labelled = (text) =>
    asYaml(
      ...parseManifests(text).map(({ source: _, ...object }) => ({
        ...object,
        metadata: { ...object.metadata, ...placed, labels: { ...object.metadata.labels, ...fluxLabels } },
      })),
    );
  const { manifest, hooks } = await rewriteRecord(namespace, namespace, (record) => {
    record.manifest = labelled(record.manifest);
    for (const hook of record.hooks ?? []) hook.manifest = labelled(hook.manifest);
  });
  const ran = (hooks ?? []).filter(({ events }) => events.includes("post-install"));
  const input = [manifest, ...ran.map((hook) => hook.manifest)].join("\n---\n");
  const pairs = Object.entries(fluxLabels).map((pair) => pair.join("="));
  await ok(kubectl(["label", "-n", namespace, "-f", "-", ...pairs], { input }));
}
