import { awaitNamespace, type TerminatingNamespace } from "../../diagnose/namespace-wait.ts";
import { type WebhookConfiguration, webhookKinds } from "../../diagnose/webhooks.ts";
import { Failure } from "../../failure.ts";
import { componentLabels, instanceLabel } from "../../guard/names.ts";
import type { Client } from "../../kube/client.ts";
import { endpoint, namespaces, pathOf } from "../../kube/paths.ts";
import { remove } from "../../kube/removal.ts";
import type { KubeObject, Labels } from "../../model/kube-object.ts";
import { listOf, type Manifest } from "../../model/manifest.ts";
import { rbacGroup } from "../../model/rbac.ts";
import { labelQuery } from "../../model/selector.ts";
import { kubectlCommand } from "../../printed-commands.ts";
import { shortHash } from "../../short-hash.ts";

const removalMs = 120_000;

/** The same for the same rescue, so that a second run finds what a killed one left. */
export function scratchName(chart: string, namespace: string | undefined): string {
  return `finalizer-guard-rescue-${shortHash(`${chart}/${namespace ?? ""}`)}`;
}

export async function setUp(client: Client, scratch: string, objects: Manifest[]): Promise<void> {
  const { metadata } = await client.request("POST", pathOf(namespaces), {
    body: { metadata: { name: scratch, labels: rescueLabels(scratch) } },
  });
  // Whoever deletes the namespace by hand removes all the rest with it.
  const ownerReferences = [{ apiVersion: "v1", kind: "Namespace", name: scratch, uid: metadata.uid }];
  for (const object of objects) {
    const { namespace } = object.metadata;
    const body = { ...object, metadata: { ...object.metadata, ...(namespace !== scratch && { ownerReferences }) } };
    await client.request("POST", pathOf(endpoint(object.apiVersion, `${object.kind.toLowerCase()}s`), namespace), {
      body,
    });
  }
}

/** Removes all that a rescue made. Returns the namespace if it is still there, or nothing once it is gone. */
export async function tearDown(client: Client, scratch: string): Promise<TerminatingNamespace | undefined> {
  const path = pathOf(namespaces, undefined, scratch);
  const namespace = await client.find(path);
  if (namespace && namespace.metadata.labels?.[instanceLabel] !== scratch) {
    throw new Failure(
      `namespace ${scratch} exists, and no rescue made it`,
      `See whose it is, remove it, and run this again: ${kubectlCommand("describe", "namespace", scratch)}`,
    );
  }
  if (namespace) await remove(client, path, namespace.metadata.uid);
  for (const plural of ["clusterrolebindings", "rolebindings", "clusterroles", "roles"]) {
    const kind = endpoint(`${rbacGroup}/v1`, plural);
    const made = await client.list(pathOf(kind), ({ metadata }: KubeObject) => metadata, {
      metadataOnly: true,
      query: { labelSelector: labelQuery(rescueLabels(scratch)) },
    });
    for (const { name, namespace: place, uid } of made) await remove(client, pathOf(kind, place, name), uid);
  }
  if (!namespace) return undefined;
  // Some operators register webhooks as they start, which would now call nothing.
  for (const kind of webhookKinds) {
    for (const { metadata, webhooks } of await client.list(pathOf(kind), (object: WebhookConfiguration) => object)) {
      const calls = listOf(webhooks).map(({ clientConfig }) => clientConfig?.service?.namespace);
      const madeSince = (metadata.creationTimestamp ?? "") >= (namespace.metadata.creationTimestamp ?? "");
      if (madeSince && calls.length > 0 && calls.every((place) => place === scratch))
        await remove(client, pathOf(kind, undefined, metadata.name), metadata.uid);
    }
  }
  return awaitNamespace(client, namespace.metadata, Date.now() + removalMs);
}

export function rescueLabels(scratch: string): Labels {
  return { ...componentLabels("rescue"), [instanceLabel]: scratch };
}
