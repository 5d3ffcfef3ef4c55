import { isCustomResource } from "../../../detect/kinds/api-groups.ts";
import { intercepts, isServing, type Webhook, webhookKinds } from "../../../diagnose/webhooks.ts";
import { helmMajor } from "../../../helm/version.ts";
import { tolerate } from "../../../kube/api-error.ts";
import type { Client } from "../../../kube/client.ts";
import { endpoint, namespaces, pathOf } from "../../../kube/paths.ts";
import type { KubeObject, LabelSelector, ServiceName } from "../../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../../model/manifest.ts";
import { selects } from "../../../model/selector.ts";
import { type Finding, joined, type Remarks } from "../prediction.ts";

/** One of Helm's deletes. */
export interface Delete {
  manifest: Manifest;
  resource: string;
  namespace?: string;
}

interface SelectiveWebhook extends Webhook {
  objectSelector?: LabelSelector;
  namespaceSelector?: LabelSelector;
  matchConditions?: unknown[];
}

/** Fail-closed webhooks that would be asked about one of Helm's deletes, and not answer. */
export async function webhooksInTheWay(client: Client, deletes: Delete[]): Promise<Remarks> {
  const remarks: Partial<Remarks>[] = [];
  for (const kind of webhookKinds) {
    const read = (object: KubeObject & { webhooks?: SelectiveWebhook[] }): typeof object => object;
    const configurations = await tolerate(client.list(pathOf(kind), read, { once: true }), 403);
    if (!configurations) remarks.push({ unseen: [{ type: "lists", what: [kind.plural] }] });
    for (const { metadata, webhooks = [] } of configurations ?? []) {
      const own = deletes.find(
        ({ resource, manifest }) => resource.startsWith(`${kind.plural}.`) && manifest.metadata.name === metadata.name,
      );
      for (const webhook of webhooks)
        remarks.push(await judgeWebhook(client, webhook, `${kind.plural}/${metadata.name}`, own, deletes));
    }
  }
  return joined(...remarks);
}

/** `own` is the delete of its configuration, if that is the release's. */
async function judgeWebhook(
  client: Client,
  webhook: SelectiveWebhook,
  configuration: string,
  own: Delete | undefined,
  deletes: Delete[],
): Promise<Partial<Remarks>> {
  const service = webhook.clientConfig?.service;
  if (!service || webhook.failurePolicy === "Ignore") return {};
  const asked = await reviewedAmong(client, webhook, deletes);
  // Helm 4 deletes webhook configurations first.
  if (asked.length === 0 || (own && (await helmMajor()) > 3)) return {};
  const meanwhile = own ? asked.filter(({ manifest }) => goesBefore(manifest, own.manifest.kind)) : asked;
  const serviceGoes = deletes.some(
    ({ resource, namespace, manifest }) =>
      resource === "services" && namespace === service.namespace && manifest.metadata.name === service.name,
  );
  const late = serviceGoes ? meanwhile.find(({ manifest }) => !goesNoLaterThanServices(manifest)) : undefined;
  const refused = late ?? (meanwhile[0] && (await isDead(client, service)) ? meanwhile[0] : undefined);
  if (!refused) return {};
  const finding: Finding = {
    type: late ? "own-webhook" : "dead-webhook",
    object: { kind: refused.manifest.kind, name: refused.manifest.metadata.name, namespace: refused.namespace },
    dead: { configuration, webhook, service },
  };
  // Only the API server can evaluate those, and another release's are likely to be about its own objects.
  return webhook.matchConditions?.length && !serviceGoes ? { warnings: [finding] } : { findings: [finding] };
}

async function isDead(client: Client, service: ServiceName): Promise<boolean> {
  if ((await tolerate(isServing(client, service), 403)) !== false) return false;
  // One that leads out of the cluster has no endpoints.
  const path = pathOf(endpoint("v1", "services"), service.namespace, service.name);
  const found = await tolerate(client.find<KubeObject<{ type?: string }>>(path, { once: true }), 403);
  return found?.spec?.type !== "ExternalName";
}

async function reviewedAmong(client: Client, webhook: SelectiveWebhook, deletes: Delete[]): Promise<Delete[]> {
  const { objectSelector = {}, namespaceSelector = {} } = webhook;
  const rules = (webhook.rules ?? []).filter(({ operations }) => operations?.some((one) => /^(DELETE|\*)$/.test(one)));
  const found: Delete[] = [];
  for (const one of deletes) {
    const { manifest, resource, namespace } = one;
    // The API server asks no webhook about admission's own configuration.
    if (groupOf(manifest) === "admissionregistration.k8s.io" || !intercepts({ ...webhook, rules }, resource)) continue;
    if (!selects(objectSelector, { "app.kubernetes.io/managed-by": "Helm", ...manifest.metadata.labels })) continue;
    const home = resource === "namespaces" ? manifest.metadata.name : namespace;
    const live = home && (await tolerate(client.find(pathOf(namespaces, undefined, home), { once: true }), 403));
    if (!live || selects(namespaceSelector, live.metadata.labels ?? {})) found.push(one);
  }
  return found;
}

/** Helm 3 deletes the kinds that it knows first, and then the others by name, webhook configurations among them. */
function goesBefore(manifest: Manifest, kind: string): boolean {
  return !isCustomResource(manifest) || manifest.kind < kind;
}

function goesNoLaterThanServices({ kind }: Manifest): boolean {
  return ["APIService", "Ingress", "IngressClass", "Service"].includes(kind);
}
