import type { Removed } from "../../diagnose/leftovers.ts";
import { componentLabels, isGuardObject } from "../../guard/names.ts";
import { recordResource } from "../../helm/records.ts";
import { requireSameRevision, type StoredRelease, uninstallRelease } from "../../helm/releases.ts";
import { HelmError } from "../../helm/run.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { type ClosedState, closedState } from "../../kube/namespace-state.ts";
import { configMaps, pathOf } from "../../kube/paths.ts";
import { remove } from "../../kube/removal.ts";
import { pathOfManifest, withServedKinds } from "../../kube/served-kinds.ts";
import { limits } from "../../limits.ts";
import { hookEvents, type Manifest } from "../../model/manifest.ts";
import type { ReleaseRecord } from "../../model/record.ts";
import { explained } from "./helm-obstacles/failure.ts";
import { type WebhookFacts, withWebhooksOpen } from "./helm-obstacles/own-webhooks.ts";
import { findUnserved, withBuildableRecord } from "./helm-obstacles/unserved-kinds.ts";

export interface HelmFlags {
  hooks?: boolean;
  cascade?: string;
  wait?: boolean;
  waitStrategy?: string;
  description?: string;
}

export interface HelmUninstall {
  type: "helm-uninstall";
  /** As it was judged. */
  stored: StoredRelease;
  /** Where it is installed. */
  namespace: string;
  flags: HelmFlags;
  timeoutSeconds: number;
  /** What Helm deletes. */
  objects: Manifest[];
  record: ReleaseRecord;
  going: Removed;
  /** The user's command with these words added. */
  again: (...words: string[]) => string;
  /** The guard's and the chart's own. */
  deleteHooks: Manifest[];
  /** The ConfigMaps that make the guard's Jobs delete nothing. Each lies beside its Job. */
  standDowns: StandDown[];
}

interface StandDown {
  name: string;
  namespace: string;
}

export interface HooksSkipped {
  type: "hooks-skipped";
  namespace: string;
  state: ClosedState;
}

export type HelmEvent =
  HooksSkipped | { type: "helm-log"; text: string } | { type: "webhook-opened"; configuration: string };

/** Helm runs all delete hooks or none, and the guard's alone are not worth running. */
export function wantsHooks(flags: HelmFlags, deleteHooks: Manifest[]): boolean {
  return flags.hooks !== false && deleteHooks.some((hook) => !isGuardObject(hook));
}

/**
 * Runs `helm uninstall` without the guard's hook, whose work is done. The record is kept, so that a run which is killed
 * after this still finds what the release held.
 */
export async function runHelm(client: Client, step: HelmUninstall, onEvent: (event: HelmEvent) => void): Promise<void> {
  const { stored, namespace, flags, timeoutSeconds, objects, deleteHooks, standDowns } = step;
  await requireSameRevision(stored);
  const othersRun = wantsHooks(flags, deleteHooks);
  const skipped = othersRun ? await closedToHooks(client, { namespace, standDowns }) : undefined;
  if (skipped) onEvent(skipped);
  const withHooks = othersRun && !skipped;
  // Helm's timeout counts anew for each wait: before, for and after every hook, and for --wait.
  const mostSeconds = (3 * deleteHooks.length + 1) * timeoutSeconds + limits.helmSeconds;
  // Helm cannot skip one hook.
  const expires = new Date(
    Date.now() + client.clockOffsetMs + (deleteHooks.length + 1) * timeoutSeconds * 1000,
  ).toISOString();
  const passed = [
    "--keep-history",
    `--timeout=${Math.ceil(timeoutSeconds)}s`,
    !withHooks && "--no-hooks",
    flags.cascade && `--cascade=${flags.cascade}`,
    // The next step waits in any case, and can say what is stuck. Helm's own wait only holds its hooks back.
    withHooks && (flags.waitStrategy ? `--wait=${flags.waitStrategy}` : flags.wait && "--wait"),
    flags.description && `--description=${flags.description}`,
  ];
  // An earlier hook that failed may have left its Job, perhaps still running.
  await removeGuardObjects(client, deleteHooks.filter(isGuardObject), namespace);
  const hooks = withHooks ? deleteHooks : [];
  const [unserved, webhooks] = await Promise.all([
    findUnserved(client, [...objects, ...hooks]),
    webhookFactsOf(client, step, hooks),
  ]);
  const uninstall = (): Promise<void> =>
    uninstallRelease(
      stored,
      passed.filter((flag) => typeof flag === "string"),
      { onLog: (text) => onEvent({ type: "helm-log", text }), timeoutSeconds: mostSeconds },
    );
  try {
    if (withHooks) for (const standDown of standDowns) await writeStandDown(client, standDown, expires);
    await withWebhooksOpen(
      client,
      webhooks,
      (configuration) => onEvent({ type: "webhook-opened", configuration }),
      unserved.length > 0 ? () => withBuildableRecord(client, stored, uninstall) : uninstall,
    );
  } catch (error) {
    throw error instanceof HelmError ? await explained(client, error, step, withHooks) : error;
  } finally {
    if (withHooks)
      for (const standDown of standDowns)
        await remove(client, pathOf(configMaps, standDown.namespace, standDown.name), undefined).catch(() => false);
  }
}

async function webhookFactsOf(
  client: Client,
  { objects, record, going }: HelmUninstall,
  hooks: Manifest[],
): Promise<WebhookFacts> {
  const later = hooks.filter((hook) => hookEvents(hook).includes("post-delete"));
  const resourcesOf = async (manifests: Manifest[]): Promise<string[]> =>
    (await withServedKinds(client, manifests)).map(({ kind }) => kind.resource);
  const [ofObjects, ofHooks] = await Promise.all([resourcesOf(objects), resourcesOf(later)]);
  // The garbage collector is asked too, and a Job makes a pod.
  const deleted = [...ofObjects, ...ofHooks, "pods", "replicasets.apps", recordResource() ?? []].flat();
  return { record, going, deleted, created: ofHooks.length > 0 ? [...ofHooks, "pods"] : [] };
}

/** Helm gives up at the first hook that it cannot create, be it the chart's or the guard's. */
export async function closedToHooks(
  client: Client,
  step: Pick<HelmUninstall, "namespace" | "standDowns">,
): Promise<HooksSkipped | undefined> {
  for (const namespace of new Set([step, ...step.standDowns].map((one) => one.namespace))) {
    const state = await closedState(client, namespace);
    if (state) return { type: "hooks-skipped", namespace, state };
  }
  return undefined;
}

async function writeStandDown(client: Client, { name, namespace }: StandDown, expires: string): Promise<void> {
  const labels = componentLabels("stand-down");
  await remove(client, pathOf(configMaps, namespace, name), undefined);
  await client.request("POST", pathOf(configMaps, namespace), {
    body: { metadata: { name, labels }, data: { expires } },
  });
}

async function removeGuardObjects(client: Client, hooks: Manifest[], releaseNamespace: string): Promise<void> {
  await Promise.all(
    (await withServedKinds(client, hooks)).map(async ({ kind, manifest }) => {
      const path = pathOfManifest(kind, manifest, releaseNamespace);
      // Who may not read it did not make it either, and the Job has a TTL.
      const live = await tolerate(client.find(path, { once: true }), 403);
      if (live && isGuardObject(live)) await tolerate(remove(client, path, live.metadata.uid), 403);
    }),
  );
}
