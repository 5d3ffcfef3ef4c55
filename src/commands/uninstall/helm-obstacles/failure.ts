import { mapParallel } from "../../../collections.ts";
import { describeDeadWebhook } from "../../../diagnose/messages.ts";
import { describeStuckHook, stuckHooks } from "../../../diagnose/stored-hooks.ts";
import { describeBypass } from "../../../diagnose/webhook-bypass.ts";
import { findDeadWebhooks } from "../../../diagnose/webhooks.ts";
import { Failure } from "../../../failure.ts";
import { ApiError } from "../../../kube/api-error.ts";
import type { Client } from "../../../kube/client.ts";
import { pathOfManifest, withServedKinds } from "../../../kube/served-kinds.ts";
import { displayName, nameOf } from "../../../model/kube-object.ts";
import type { HelmUninstall } from "../helm-uninstall.ts";

/** Helm says no more than that a hook timed out, or that it failed to delete the release. This adds the cause. */
export async function explained(
  client: Client,
  { message }: Failure,
  step: HelmUninstall,
  withHooks: boolean,
): Promise<Failure> {
  const { stored, namespace, deleteHooks, again } = step;
  const atDeletes = message.startsWith("failed to delete release");
  const hooks = withHooks && !atDeletes ? await stuckHooks(client, { name: stored.name, namespace }, deleteHooks) : [];
  // The diagnosis must not hide what Helm said.
  const refusals = atDeletes ? await refusedDeletes(client, step).catch(() => []) : [];
  const isNamed = ({ name }: { name: string }): boolean =>
    [message, ...refusals].some((text) => text.includes(`webhook "${name}"`));
  const dead = await findDeadWebhooks(client, isNamed).catch(() => []);
  const ways = [
    ...dead.map(describeBypass),
    `once that is fixed, uninstall again: ${again()}`,
    ...(withHooks && !atDeletes
      ? [`or skip the chart's hooks, and what they would clean up: ${again("--no-hooks")}`]
      : []),
  ];
  return new Failure(
    [message, ...hooks.flatMap(describeStuckHook), ...refusals.slice(0, 5), ...dead.map(describeDeadWebhook)].join(
      "\n",
    ),
    ["The custom resources are drained.", ...ways.map((way) => `- ${way}`)].join("\n"),
  );
}

/** Asks by dry runs. */
async function refusedDeletes(client: Client, { objects, namespace }: HelmUninstall): Promise<string[]> {
  const answers = await mapParallel(await withServedKinds(client, objects), 8, ({ kind, manifest }) => {
    const path = pathOfManifest(kind, manifest, namespace);
    return client.request("DELETE", path, { body: { dryRun: ["All"] }, once: true }).then(
      () => [],
      (error: unknown) =>
        error instanceof ApiError && error.status !== 404
          ? [`${displayName(nameOf(manifest))} cannot be deleted: ${error.detail}`]
          : [],
    );
  });
  return answers.flat();
}
