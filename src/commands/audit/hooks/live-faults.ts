import { mapParallel } from "../../../collections.ts";
import type { Inventory } from "../../../detect/inventory.ts";
import { stuckHooks } from "../../../diagnose/stored-hooks.ts";
import { tolerate } from "../../../kube/api-error.ts";
import { type Client, metadataAccept } from "../../../kube/client.ts";
import type { ServedKind } from "../../../kube/discovery.ts";
import { closedState } from "../../../kube/namespace-state.ts";
import { endpoint, namespaces, pathOf } from "../../../kube/paths.ts";
import { namespaceOf, withServedKinds } from "../../../kube/served-kinds.ts";
import type { KubeObject, ObjectName } from "../../../model/kube-object.ts";
import { hookEvents, type Manifest, runsPod } from "../../../model/manifest.ts";
import type { Target } from "../../drain/target.ts";
import { isDeleteHook } from "../../lint/rules/admission/delete-hook-objects.ts";
import { hookNotRestricted } from "../../lint/rules/hooks/hook-not-restricted.ts";
import { faultOf, type HookFault, type HookFaultCause, isNamed, needsOf } from "./hook-fault.ts";

/** A delete hook, and where Helm would create it. */
export interface PlacedHook {
  manifest: Manifest;
  kind: ServedKind;
  namespace?: string;
}

export async function placedHooks(client: Client, { manifests, release }: Target): Promise<PlacedHook[]> {
  const served = await withServedKinds(client, manifests.filter(isDeleteHook));
  return served
    .filter(({ manifest, kind }) => kind.apiVersion === manifest.apiVersion)
    .map(({ manifest, kind }) => ({
      manifest,
      kind,
      namespace: namespaceOf(kind, manifest, release.namespace),
    }));
}

/** Whether Helm creates that object for the same event as `hook`. */
export function comesWith(hook: Manifest, object: ObjectName, { manifests, release }: Target): boolean {
  return manifests.some(
    (other) =>
      isNamed(other, { ...object, namespace: object.namespace ?? release.namespace }, release.namespace) &&
      hookEvents(other).some((event) => event.endsWith("-delete") && hookEvents(hook).includes(event)),
  );
}

/** Nothing if it is not there, and `unread` if it may not be read. */
export async function metadataAt(client: Client, path: string): Promise<KubeObject | "unread" | undefined> {
  const found = client.find(path, { accept: metadataAccept(), once: true }).then((object) => ({ object }));
  return ((await tolerate(found, 403)) ?? { object: "unread" as const }).object;
}

/** What the cluster shows to be in the way of the delete hooks. `inventory` is for a guess at Pod Security. */
export async function liveHookFaults(client: Client, target: Target, inventory?: Inventory): Promise<HookFault[]> {
  const placed = await placedHooks(client, target);
  const unserved = target.manifests
    .filter((hook) => isDeleteHook(hook) && !placed.some(({ manifest }) => manifest === hook))
    .map((hook) => faultOf(hook, target, { type: "not-served", apiVersion: hook.apiVersion }));
  const { manifests, guards } = target;
  const lax =
    inventory && placed.length > 0 ? hookNotRestricted.check({ inventory, manifests, guards, config: {} }) : [];
  const faults = await mapParallel(placed, 4, async (hook) => {
    const isLax = lax.some(({ at }) => at === hook.manifest);
    return (await causesFor(client, target, hook, isLax)).map((cause) => faultOf(hook.manifest, target, cause));
  });
  return [...unserved, ...faults.flat()];
}

async function causesFor(client: Client, target: Target, hook: PlacedHook, isLax: boolean): Promise<HookFaultCause[]> {
  const { manifest, namespace } = hook;
  const state = namespace && (await closedState(client, namespace));
  const madeFirst = state === "deleted" && comesWith(manifest, { kind: "Namespace", name: namespace ?? "" }, target);
  if (state && !madeFirst) return [{ type: "namespace-closed", state }];

  const causes = await leftByEarlierRun(client, hook, target);
  for (const need of needsOf(manifest, target.release.namespace)) {
    const path = pathOf(endpoint("v1", `${need.kind.toLowerCase()}s`), need.namespace, need.name);
    if (!comesWith(manifest, need, target) && !(await metadataAt(client, path)))
      causes.push({ type: "need-missing", need });
  }
  const home = isLax ? await metadataAt(client, pathOf(namespaces, undefined, namespace)) : undefined;
  if (home !== "unread" && home?.metadata.labels?.["pod-security.kubernetes.io/enforce"] === "restricted")
    causes.push({ type: "not-restricted" });
  return causes;
}

async function leftByEarlierRun(client: Client, hook: PlacedHook, { release }: Target): Promise<HookFaultCause[]> {
  const { manifest, kind, namespace } = hook;
  const { name, annotations } = manifest.metadata;
  const replaced = /before-hook-creation/.test(annotations?.["helm.sh/hook-delete-policy"] ?? "before-hook-creation");
  const live = !replaced || runsPod(manifest) ? await metadataAt(client, pathOf(kind, namespace, name)) : undefined;
  if (!live || live === "unread") return [];
  if (!replaced) return [{ type: "exists" }];
  // A hook that ran and failed may pass the next time. One without its image does not.
  const evidence = (await stuckHooks(client, release, [manifest]))
    .flatMap((stuck) => stuck.evidence)
    .find((one) => one.type === "container" && /Image/.test(one.state?.reason ?? ""));
  return evidence ? [{ type: "did-not-start", evidence }] : [];
}
