import { pathOf, workloads } from "../kube/paths.ts";
import type { KubeObject, ObjectName } from "../model/kube-object.ts";
import { groupOf, isKind } from "../model/manifest.ts";
import type { PlannedOperator } from "../model/plan.ts";
import { clusterExtensions, isClusterExtension, isExtension } from "./extensions/resources.ts";

export const olmGroup = "operators.coreos.com";

export const subscriptions = { apiVersion: `${olmGroup}/v1alpha1`, plural: "subscriptions" };
export const csvs = { ...subscriptions, plural: "clusterserviceversions" };
export const installPlans = { ...subscriptions, plural: "installplans" };

const inGroup = (...plurals: string[]): string[] => plurals.map((plural) => `${plural}.${olmGroup}`);

/** What the removal of a subscribed operator deletes, and what it reads besides. */
export const removalResources = {
  deleted: inGroup(subscriptions.plural, csvs.plural),
  read: ["deployments.apps", ...inGroup(installPlans.plural)],
};

/** Deleting one of these takes a subscribed operator's workload along. */
export const workloadOwners = inGroup(csvs.plural, subscriptions.plural, "operatorgroups");

export type Subscription = KubeObject<
  { name?: string },
  { installedCSV?: string; currentCSV?: string; installPlanRef?: { name: string } }
>;

export type Csv = KubeObject<{
  customresourcedefinitions?: { owned?: { name: string }[] };
  install?: { spec?: { deployments?: { name: string }[] } };
}>;

export type InstallPlan = KubeObject<
  { clusterServiceVersionNames?: string[] },
  { phase?: string; plan?: { resolving?: string; resource?: { kind?: string; name?: string } }[] }
>;

export function isOlmObject(object: KubeObject): boolean {
  return groupOf(object) === olmGroup || isClusterExtension(object);
}

export function isSubscription(object: KubeObject): boolean {
  return isKind(object, olmGroup, "Subscription");
}

/** A Subscription stands in for its operator until the CSV is looked up. */
export function isSubscribed({ kind }: Pick<ObjectName, "kind">): boolean {
  return kind === "Subscription";
}

/** No workload, but the object for which OLM v0 or v1 installs one. */
export function isStandIn(operator: Pick<ObjectName, "kind">): boolean {
  return isSubscribed(operator) || isExtension(operator);
}

/** The path of an operator's workload, or of what stands in for it. */
export function pathOfOperator(operator: PlannedOperator): string {
  if (isExtension(operator)) return pathOf(clusterExtensions, undefined, operator.name);
  return pathOf(isSubscribed(operator) ? subscriptions : workloads(operator.kind), operator.namespace, operator.name);
}
