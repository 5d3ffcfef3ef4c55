import type { DrainEvent } from "../../drain/outcome.ts";
import type { Right } from "../../kube/access.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { withServedKinds } from "../../kube/served-kinds.ts";
import { bundleOf } from "../../olm/leftovers.ts";
import { isGone, noSuchSubscription } from "../../olm/lone-subscription.ts";
import { rightsToUnsubscribe } from "../../olm/permissions.ts";
import { makeEnginePlan } from "../drain/engine-plan.ts";
import { type DrainPlan, isClear, planDrain } from "../drain/plan.ts";
import { goingObjects, type Target } from "../drain/target.ts";
import { findLeftovers } from "./leftover-search.ts";
import { leftoverSearchOf, type Step, stepsAfterDrain, type UninstallOptions } from "./steps.ts";

/** What an uninstall of one target would do now. Making it changes nothing. */
export interface UninstallPlan {
  /** Absent if an earlier run had got past Helm's step. */
  drain?: DrainPlan;
  steps: Step[];
  /** For each step. */
  timeoutSeconds: number;
}

export async function planUninstall(
  cluster: Cluster,
  target: Target,
  options: UninstallOptions,
  onEvent: (event: DrainEvent) => void,
): Promise<UninstallPlan> {
  const { client } = cluster;
  const { plan, installations } = await makeEnginePlan(client, target, options.policy);
  const { timeoutSeconds } = plan.policy;
  if (target.stored?.status === "uninstalled") {
    // An operator of that name may have been subscribed to since.
    const removed = installations.map(({ planned }) => ({ planned, versions: [] }));
    return { steps: stepsAfterDrain({ target, plan, installations: removed, bundle: [] }, options), timeoutSeconds };
  }
  if (target.name.type === "subscription" && installations.every(isGone)) {
    // Only a killed run leaves what OLM made and nothing else.
    const { leftovers } = await findLeftovers(client, leftoverSearchOf({ target, plan, installations, bundle: [] }));
    if (leftovers.length === 0 && !options.ignoreNotFound)
      throw noSuchSubscription(target.name.name, target.name.namespace);
  }

  const namespaces = options.deleteNamespace ? [options.deleteNamespace] : [];
  const laterRights = [
    ...(await rightsOfHelm(client, target)),
    ...rightsToUnsubscribe(installations),
    ...namespaces.map((name) => ({ verb: "delete", resource: "namespaces", namespace: name, name })),
  ];
  const exact = { namespaces: [...(plan.exact?.namespaces ?? []), ...namespaces] };
  const drain = await planDrain(cluster, { ...plan, exact }, options, onEvent, laterRights);
  if (!isClear(drain.preview)) return { drain, steps: [], timeoutSeconds };
  const bundle = (await Promise.all(installations.map((installation) => bundleOf(client, installation)))).flat();
  const before = drain.preview.assessment.snapshot;
  return { drain, steps: stepsAfterDrain({ target, plan, installations, bundle, before }, options), timeoutSeconds };
}

async function rightsOfHelm(client: Client, target: Target): Promise<Right[]> {
  const { namespace } = target.release;
  const storage = {
    "": "secrets",
    secret: "secrets",
    secrets: "secrets",
    configmap: "configmaps",
    configmaps: "configmaps",
  }[process.env.HELM_DRIVER ?? ""];
  const ofObjects = (await withServedKinds(client, goingObjects(target))).map(({ kind, manifest }) => ({
    verb: "delete",
    resource: kind.resource,
    namespace: kind.namespaced ? (manifest.metadata.namespace ?? namespace) : undefined,
  }));
  const ofRecord =
    target.stored && storage ? ["update", "delete"].map((verb) => ({ verb, resource: storage, namespace })) : [];
  return [...ofObjects, ...ofRecord];
}
