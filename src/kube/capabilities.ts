import { mapParallel } from "../collections.ts";
import type { Client } from "./client.ts";
import { kindsOfVersion } from "./served-kinds.ts";

/** The flags with which `helm template` sees the cluster's version and APIs, as an install does. */
export async function capabilityFlags(client: Client): Promise<string[]> {
  const { gitVersion } = await client.request<{ gitVersion: string }>("GET", "/version", { once: true });
  const { groups } = await client.request<{ groups: { versions: { groupVersion: string }[] }[] }>("GET", "/apis");
  const versions = ["v1", ...groups.flatMap((group) => group.versions.map(({ groupVersion }) => groupVersion))];
  // Helm too goes on without an API that does not answer.
  const kinds = await mapParallel(versions, 16, (version) => kindsOfVersion(client, version, true).catch(() => []));
  const names = [...versions, ...kinds.flat().map(({ apiVersion, kind }) => `${apiVersion}/${kind}`)];
  return [`--kube-version=${gitVersion}`, ...names.map((name) => `--api-versions=${name}`)];
}
