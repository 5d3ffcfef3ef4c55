import type { Client } from "../kube/client.ts";
import { endpoint, pathOf } from "../kube/paths.ts";
import { type KubeObject, type ServiceName, splitResource } from "../model/kube-object.ts";

export interface Webhook {
  name: string;
  failurePolicy?: string;
  clientConfig?: { service?: ServiceName };
  rules?: { apiGroups?: string[]; resources?: string[]; operations?: string[] }[];
}

export interface WebhookConfiguration extends KubeObject {
  webhooks?: Webhook[];
}

export interface DeadWebhook {
  /** As kubectl takes it: `validatingwebhookconfigurations/NAME`. */
  configuration: string;
  webhook: Webhook;
  service: ServiceName;
}

export const webhookKinds = ["validating", "mutating"].map((type) =>
  endpoint("admissionregistration.k8s.io/v1", `${type}webhookconfigurations`),
);

export async function isServing(client: Client, { namespace, name }: ServiceName): Promise<boolean> {
  const ready = await client.list(
    pathOf(endpoint("discovery.k8s.io/v1", "endpointslices"), namespace),
    (slice: { endpoints?: { conditions?: { ready?: boolean } }[] }) =>
      slice.endpoints?.some(({ conditions }) => conditions?.ready !== false),
    { query: { labelSelector: `kubernetes.io/service-name=${name}` }, once: true },
  );
  return ready.includes(true);
}

/** Removing a finalizer is an update, so a webhook on updates is in the way as much as one on deletes. */
export function intercepts({ rules = [] }: Webhook, resource: string, operations = ["UPDATE", "DELETE"]): boolean {
  const { plural, group } = splitResource(resource);
  const has = (list: string[] | undefined, ...wanted: string[]): boolean =>
    ["*", ...wanted].some((word) => list?.includes(word));
  return rules.some(
    (rule) => has(rule.apiGroups, group) && has(rule.resources, plural, "*/*") && has(rule.operations, ...operations),
  );
}

/** Webhooks that refuse requests when they cannot be reached, and whose Service has no ready pod. */
export async function findDeadWebhooks(
  client: Client,
  matters: (webhook: Webhook) => boolean,
  serves = isServing,
): Promise<DeadWebhook[]> {
  const dead: DeadWebhook[] = [];
  for (const kind of webhookKinds) {
    for (const { metadata, webhooks = [] } of await client.list(
      pathOf(kind),
      (object: WebhookConfiguration) => object,
      { once: true },
    )) {
      for (const webhook of webhooks) {
        const service = webhook.clientConfig?.service;
        if (service && webhook.failurePolicy !== "Ignore" && matters(webhook) && !(await serves(client, service))) {
          dead.push({ configuration: `${kind.plural}/${metadata.name}`, webhook, service });
        }
      }
    }
  }
  return dead;
}
