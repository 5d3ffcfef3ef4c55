import { uniqueBy } from "../../collections.ts";
import type { DrainEvent } from "../../drain/outcome.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { recordResource } from "../../helm/records.ts";
import type { Right } from "../../kube/access.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { namespaceOf, withServedKinds } from "../../kube/served-kinds.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { isDeleteHook } from "../../model/manifest.ts";
import type { Policy } from "../../model/plan.ts";
import { recordKey } from "../../model/record.ts";
import type { Extension } from "../../olm/extensions/find.ts";
import { isRemoved, takenBy } from "../../olm/extensions/remains.ts";
import { bundleOf } from "../../olm/leftovers.ts";
import { isGone, noSuchSubscription } from "../../olm/lone-subscription.ts";
import { rightsToUnsubscribe } from "../../olm/permissions.ts";
import { pluginCommand } from "../../printed-commands.ts";
import { type HookFault, storedHookFaults } from "../audit/hook-faults.ts";
import { type EnginePlan, makeEnginePlan } from "../drain/engine-plan.ts";
import { type DrainPlan, isClear, planDrain } from "../drain/plan.ts";
import { goingObjects, type Target } from "../drain/target.ts";
import { findUnserved, type Unserved } from "./helm-obstacles/unserved-kinds.ts";
import { type HelmFlags, wantsHooks } from "./helm-uninstall.ts";
import { findLeftovers } from "./leftover-search.ts";
import { requireDisposable } from "./namespace/disposable.ts";
import { leftoverSearchOf, type Step, stepsAfterDrain, type UninstallOptions } from "./steps.ts";

/** What an uninstall of one target would do now. Making it changes nothing. */
export interface UninstallPlan {
  /** Absent if an earlier run had got past Helm's step. */
  drain?: DrainPlan;
  steps: Step[];
  /** Its timeout holds for each step. */
  policy: Policy;
  warnings: PlanWarning[];
}

/** What may trouble Helm's step, or what it takes that no manifest shows. */
export type PlanWarning =
  | { type: "extension-takes-crds"; name: string; crds: string[] }
  | { type: "unserved"; objects: Unserved[] }
  | { type: "hook-faults"; faults: HookFault[] };

/** `engine` is the target's, if that has just been made. */
export async function planUninstall(
  cluster: Cluster,
  target: Target,
  options: UninstallOptions,
  onEvent: (event: DrainEvent) => void,
  engine?: EnginePlan,
): Promise<UninstallPlan> {
  const { client } = cluster;
  const { plan, installations, extensions, faults } = engine ?? (await makeEnginePlan(client, target, options.policy));
  const { policy } = plan;
  if (target.stored?.status === "uninstalled") {
    // An operator of that name may have been subscribed to since.
    const removed = installations.map(({ planned }) => ({ planned, versions: [] }));
    const facts = {
      target,
      plan,
      installations: removed,
      bundle: [],
      afterHelm: extensions.filter(isRemoved).flatMap(takenBy),
    };
    const { namespace } = options;
    if (namespace?.targets.length === 1) await requireDisposable(client, namespace, [leftoverSearchOf(facts)]);
    return { steps: stepsAfterDrain(facts, options), policy, warnings: [] };
  }
  if (target.name.type === "subscription" && installations.every(isGone)) {
    // Only a killed run leaves what OLM made and nothing else.
    const { leftovers } = await findLeftovers(client, leftoverSearchOf({ target, plan, installations, bundle: [] }));
    if (leftovers.length === 0 && !options.ignoreNotFound)
      throw noSuchSubscription(target.name.name, target.name.namespace);
  }

  await requireHelmFindsAll(client, target, options);
  const warnings = [...(await warningsOf(client, target, options)), ...extensions.flatMap(warningOfCrds)];
  const namespaces = options.namespace ? [options.namespace.name] : [];
  const laterRights = [
    ...(await rightsOfHelm(client, target)),
    ...rightsToUnsubscribe(installations),
    ...namespaces.map((name) => ({ verb: "delete", resource: "namespaces", namespace: name, name })),
  ];
  const deleted = [...plan.record.deleted, ...namespaces.map((name) => recordKey("", { kind: "Namespace", name }))];
  const drain = await planDrain(
    cluster,
    { plan: { ...plan, emptied: options.emptied, record: { ...plan.record, deleted } }, faults },
    options,
    onEvent,
    laterRights,
  );
  if (!isClear(drain.preview)) return { drain, steps: [], policy, warnings };
  const bundle = (await Promise.all(installations.map((installation) => bundleOf(client, installation)))).flat();
  const { snapshot: before, afterHelm: held } = drain.preview.assessment;
  const afterHelm = uniqueBy([...held, ...extensions.flatMap(takenBy)], ({ uid }) => uid);
  const steps = stepsAfterDrain({ target, plan, installations, bundle, before, afterHelm }, options);
  return { drain, steps, policy, warnings };
}

function warningOfCrds({ planned: { name }, crds }: Extension): PlanWarning[] {
  const names = crds.map(({ metadata }) => metadata.name);
  return names.length > 0 ? [{ type: "extension-takes-crds", name, crds: names }] : [];
}

async function warningsOf(client: Client, target: Target, flags: HelmFlags): Promise<PlanWarning[]> {
  const hooks = target.manifests.filter(isDeleteHook);
  const withHooks = target.stored !== undefined && wantsHooks(flags, hooks);
  const objects = await findUnserved(client, [...goingObjects(target), ...(withHooks ? hooks : [])]);
  const faults = withHooks ? storedHookFaults(target).filter(({ stops }) => stops) : [];
  return [
    ...(objects.length > 0 ? [{ type: "unserved", objects } as const] : []),
    ...(faults.length > 0 ? [{ type: "hook-faults", faults } as const] : []),
  ];
}

/** The Helm CLI takes the record's namespace for that of every object and hook that names none. */
async function requireHelmFindsAll(client: Client, target: Target, flags: UninstallOptions): Promise<void> {
  const { stored, release, manifests } = target;
  if (!stored || stored.namespace === release.namespace) return;
  const hooks = manifests.filter(isDeleteHook);
  const touched = await withServedKinds(client, [...goingObjects(target), ...(wantsHooks(flags, hooks) ? hooks : [])]);
  const unplaced = touched.find(({ kind, manifest }) => kind.namespaced && !manifest.metadata.namespace)?.manifest;
  const { dryRun, scope } = flags.policy;
  const narrowing = [dryRun && "--dry-run", scope && `--scope=${scope}`];
  if (unplaced)
    throw new Failure(
      `release ${release.name} is installed in ${release.namespace}, but Helm stores it in ${stored.namespace}, and would wrongly look for ${displayName(nameOf(unplaced))} there`,
      `Nothing was deleted. Delete its custom resources, then remove the release with the tool that installed it: ${pluginCommand("drain", release.name, "-n", stored.namespace, ...narrowing)}`,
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
    namespace: namespaceOf(kind, manifest, namespace),
  }));
  const { stored } = target;
  const ofRecord =
    stored && storage
      ? ["update", "delete"].map((verb) => ({ verb, resource: storage, namespace: stored.namespace }))
      : [];
  return [...ofObjects, ...ofRecord];
}
