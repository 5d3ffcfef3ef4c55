import { mapParallel } from "../../../collections.ts";
import { leftoverOf, type Removed } from "../../../diagnose/leftovers.ts";
import { failurePolicyPatch } from "../../../diagnose/webhook-bypass.ts";
import { intercepts, type Webhook, type WebhookConfiguration, webhookKinds } from "../../../diagnose/webhooks.ts";
import { tolerate } from "../../../kube/api-error.ts";
import type { Client } from "../../../kube/client.ts";
import { type Endpoint, endpoint, pathOf } from "../../../kube/paths.ts";
import { groupOf } from "../../../model/manifest.ts";
import { isSomeoneElse, keepPolicyOf, ownerOf } from "../../../model/owner.ts";
import { type ReleaseRecord, recordedAs } from "../../../model/record.ts";

/** What tells a release's webhooks, and whether they would be asked while Helm works. */
export interface WebhookFacts {
  record: ReleaseRecord;
  going: Removed;
  /** The kinds that are deleted or updated once the Services have gone. */
  deleted: string[];
  /** The kinds that are created then, by post-delete hooks. */
  created: string[];
}

/** The fail-closed webhooks of a configuration that would refuse Helm once it has deleted what serves them. */
export function inHelmsWay(kind: Endpoint, configuration: WebhookConfiguration, facts: WebhookFacts): Webhook[] {
  const { record, going, deleted, created } = facts;
  const { metadata, webhooks = [] } = configuration;
  const group = groupOf(kind);
  const served = {
    ...kind,
    resource: `${kind.plural}.${group}`,
    kind: kindNames[kind.plural] ?? "",
    namespaced: false,
  };
  const recorded = recordedAs(record, group, { kind: served.kind, name: metadata.name });
  if (recorded === "kept" || keepPolicyOf(metadata) || isSomeoneElse(ownerOf(group, served.kind, metadata), going.ours))
    return [];
  const isOurs = (webhook: Webhook): boolean => {
    if (recorded === "deleted") return true;
    // An operator may register its webhooks itself.
    const leftover = leftoverOf(served, { ...configuration, webhooks: [webhook] } as WebhookConfiguration, going);
    return leftover !== undefined && (recorded === "hook" || !leftover.doubt);
  };
  const isAsked = (webhook: Webhook): boolean =>
    deleted.some((resource) => intercepts(webhook, resource)) ||
    created.some((resource) => intercepts(webhook, resource, ["CREATE"]));
  return webhooks.filter((webhook) => webhook.failurePolicy !== "Ignore" && isAsked(webhook) && isOurs(webhook));
}

const kindNames: Record<string, string> = {
  validatingwebhookconfigurations: "ValidatingWebhookConfiguration",
  mutatingwebhookconfigurations: "MutatingWebhookConfiguration",
};

/**
 * Helm 3 deletes a Service first and webhook configurations last. So the release's webhooks fail open while `uninstall`
 * runs: they still answer as long as they can, which the chart's hooks may need. If Helm stops while a Service is still
 * there, its webhooks are closed again.
 */
export async function withWebhooksOpen(
  client: Client,
  facts: WebhookFacts,
  onOpen: (configuration: string) => void,
  uninstall: () => Promise<void>,
): Promise<void> {
  const lists = await mapParallel(facts.going.services.length > 0 ? webhookKinds : [], 2, (kind) => {
    const read = (object: WebhookConfiguration) => ({
      kind,
      metadata: object.metadata,
      webhooks: inHelmsWay(kind, object, facts),
    });
    return tolerate(client.list(pathOf(kind), read, { once: true }), 403);
  });
  const found = lists.flatMap((list) => list ?? []).filter(({ webhooks }) => webhooks.length > 0);
  const set = (
    by: Client,
    { kind, metadata }: (typeof found)[number],
    webhooks: Webhook[],
    policy: "Fail" | "Ignore",
  ) =>
    tolerate(
      by.request("PATCH", pathOf(kind, undefined, metadata.name), {
        body: {
          metadata: { uid: metadata.uid },
          ...failurePolicyPatch(
            webhooks.map(({ name }) => name),
            policy,
          ),
        },
        contentType: "application/strategic-merge-patch+json",
      }),
      ...[403, 404, 409, 422],
    );
  try {
    for (const one of found)
      if (await set(client, one, one.webhooks, "Ignore")) onOpen(`${one.kind.plural}/${one.metadata.name}`);
    await uninstall();
  } catch (error) {
    const patient = client.within({});
    for (const one of found)
      for (const webhook of one.webhooks) {
        const { service } = webhook.clientConfig ?? {};
        if (!service || (await patient.find(pathOf(endpoint("v1", "services"), service.namespace, service.name))))
          await set(patient, one, [webhook], "Fail");
      }
    throw error;
  }
}
