import type { DrainEvent } from "../../drain/outcome.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { recordResource } from "../../helm/records.ts";
import type { Right } from "../../kube/access.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { withServedKinds } from "../../kube/served-kinds.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import type { Policy } from "../../model/plan.ts";
import { recordKey } from "../../model/record.ts";
import { bundleOf } from "../../olm/leftovers.ts";
import { isGone, noSuchSubscription } from "../../olm/lone-subscription.ts";
import { rightsToUnsubscribe } from "../../olm/permissions.ts";
import { shellWord } from "../../text.ts";
import { makeEnginePlan } from "../drain/engine-plan.ts";
import { type DrainPlan, isClear, planDrain } from "../drain/plan.ts";
import { goingObjects, type Target } from "../drain/target.ts";
import { type HelmFlags, isDeleteHook, wantsHooks } from "./helm-uninstall.ts";
import { findLeftovers } from "./leftover-search.ts";
import { requireDisposable } from "./namespace.ts";
import { leftoverSearchOf, type Step, stepsAfterDrain, type UninstallOptions } from "./steps.ts";

/** What an uninstall of one target would do now. Making it changes nothing. */
export interface UninstallPlan {
  /** Absent if an earlier run had got past Helm's step. */
  drain?: DrainPlan;
  steps: Step[];
  /** Its timeout holds for each step. */
  policy: Policy;
}

export async function planUninstall(
  cluster: Cluster,
  target: Target,
  options: UninstallOptions,
  onEvent: (event: DrainEvent) => void,
): Promise<UninstallPlan> {
  const { client } = cluster;
  const { plan, installations, faults } = await makeEnginePlan(client, target, options.policy);
  const { policy } = plan;
  if (target.stored?.status === "uninstalled") {
    // An operator of that name may have been subscribed to since.
    const removed = installations.map(({ planned }) => ({ planned, versions: [] }));
    const facts = { target, plan, installations: removed, bundle: [] };
    const { namespace } = options;
    if (namespace?.targets.length === 1) await requireDisposable(client, namespace, [leftoverSearchOf(facts)]);
    return { steps: stepsAfterDrain(facts, options), policy };
  }
  if (target.name.type === "subscription" && installations.every(isGone)) {
    // Only a killed run leaves what OLM made and nothing else.
    const { leftovers } = await findLeftovers(client, leftoverSearchOf({ target, plan, installations, bundle: [] }));
    if (leftovers.length === 0 && !options.ignoreNotFound)
      throw noSuchSubscription(target.name.name, target.name.namespace);
  }

  await requireHelmFindsAll(client, target, options);
  const namespaces = options.namespace ? [options.namespace.name] : [];
  const laterRights = [
    ...(await rightsOfHelm(client, target)),
    ...rightsToUnsubscribe(installations),
    ...namespaces.map((name) => ({ verb: "delete", resource: "namespaces", namespace: name, name })),
  ];
  const deleted = [...plan.record.deleted, ...namespaces.map((name) => recordKey("", { kind: "Namespace", name }))];
  const drain = await planDrain(
    cluster,
    { plan: { ...plan, record: { ...plan.record, deleted } }, faults },
    options,
    onEvent,
    laterRights,
  );
  if (!isClear(drain.preview)) return { drain, steps: [], policy };
  const bundle = (await Promise.all(installations.map((installation) => bundleOf(client, installation)))).flat();
  const { snapshot: before, afterHelm } = drain.preview.assessment;
  return { drain, steps: stepsAfterDrain({ target, plan, installations, bundle, before, afterHelm }, options), policy };
}

/** The Helm CLI takes the record's namespace for that of every object and hook that names none. */
async function requireHelmFindsAll(client: Client, target: Target, flags: HelmFlags): Promise<void> {
  const { stored, release, manifests } = target;
  if (!stored || stored.namespace === release.namespace) return;
  const hooks = manifests.filter(isDeleteHook);
  const touched = await withServedKinds(client, [...goingObjects(target), ...(wantsHooks(flags, hooks) ? hooks : [])]);
  const unplaced = touched.find(({ kind, manifest }) => kind.namespaced && !manifest.metadata.namespace)?.manifest;
  if (unplaced)
    throw new Failure(
      `release ${release.name} is installed in ${release.namespace}, and its record lies in ${stored.namespace}. Helm would look for ${displayName(nameOf(unplaced))} there`,
      `Nothing was deleted. Drain it, and let its deployer remove it: helm finalizer-guard drain ${shellWord(release.name)} -n ${shellWord(stored.namespace)}`,
      exitCodes.refused,
    );
}

async function rightsOfHelm(client: Client, target: Target): Promise<Right[]> {
  const { namespace } = target.release;
  const storage = recordResource();
  const going = await withServedKinds(client, goingObjects(target));
  const ofObjects = going.map(({ kind, manifest }) => ({
    verb: "delete",
    resource: kind.resource,
    namespace: kind.namespaced ? (manifest.metadata.namespace ?? namespace) : undefined,
  }));
  const { stored } = target;
  const ofRecord =
    stored && storage
      ? ["update", "delete"].map((verb) => ({ verb, resource: storage, namespace: stored.namespace }))
      : [];
  return [...ofObjects, ...ofRecord];
}
