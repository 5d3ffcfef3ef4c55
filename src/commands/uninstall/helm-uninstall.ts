import { componentLabels, isGuardObject } from "../../guard/names.ts";
import { requireSameRevision, type StoredRelease, uninstallRelease } from "../../helm/releases.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { configMaps, pathOf } from "../../kube/paths.ts";
import { remove } from "../../kube/removal.ts";
import { withServedKinds } from "../../kube/served-kinds.ts";
import { limits } from "../../limits.ts";
import { hookEvents, type Manifest } from "../../model/manifest.ts";
import { type ClosedState, closedState } from "./namespace.ts";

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

export function isDeleteHook(manifest: Manifest): boolean {
  return hookEvents(manifest).some((event) => event.endsWith("-delete"));
}

/** Helm runs all delete hooks or none, and the guard's alone are not worth running. */
export function wantsHooks(flags: HelmFlags, deleteHooks: Manifest[]): boolean {
  return flags.hooks !== false && deleteHooks.some((hook) => !isGuardObject(hook));
}

/**
 * Runs `helm uninstall` without the guard's hook, whose work is done. The record is kept, so that a run which is killed
 * after this still finds what the release held.
 */
export async function runHelm(
  client: Client,
  { stored, namespace, flags, timeoutSeconds, deleteHooks, standDowns }: HelmUninstall,
  onEvent: (event: HooksSkipped | { type: "helm-log"; text: string }) => void,
): Promise<void> {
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
  try {
    if (withHooks) for (const standDown of standDowns) await writeStandDown(client, standDown, expires);
    await uninstallRelease(
      stored,
      passed.filter((flag) => typeof flag === "string"),
      { onLog: (text) => onEvent({ type: "helm-log", text }), timeoutSeconds: mostSeconds },
    );
  } finally {
    if (withHooks)
      for (const standDown of standDowns)
        await remove(client, pathOf(configMaps, standDown.namespace, standDown.name), undefined).catch(() => false);
  }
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
    (await withServedKinds(client, hooks)).map(async ({ kind, manifest: { metadata } }) => {
      const path = pathOf(kind, kind.namespaced ? (metadata.namespace ?? releaseNamespace) : undefined, metadata.name);
      // Who may not read it did not make it either, and the Job has a TTL.
      const live = await tolerate(client.find(path, { once: true }), 403);
      if (live && isGuardObject(live)) await tolerate(remove(client, path, live.metadata.uid), 403);
    }),
  );
}
