import { splitResource } from "../../model/kube-object.ts";
import type { Carrier } from "../../model/plan.ts";
import type { Inventory } from "../inventory.ts";
import { allows, type Grant, named } from "../operators/rbac.ts";

// Never Secrets: listing their metadata takes the right to read their content.
const usualCarriers = [
  "daemonsets.apps",
  "deployments.apps",
  "statefulsets.apps",
  "ingresses.networking.k8s.io",
  "persistentvolumeclaims",
  "services",
];

/** Built-in kinds on which an operator's rules suggest that it puts finalizers. */
export function carriersBy(grants: Grant[]): Carrier[] {
  const rules = named(grants);
  // An operator updates what it creates. Updating what it does not create is how a finalizer gets there.
  const marksOthers = (resource: string): boolean =>
    allows(rules, resource, "update", "patch") &&
    (allows(rules, `${resource}/finalizers`, "update") || !allows(rules, resource, "create"));
  return usualCarriers
    .filter((resource) => allows(rules, resource, "list", "watch") && marksOthers(resource))
    .map((resource) => ({ resource }));
}

export function mergeCarriers(carriers: Carrier[]): Carrier[] {
  const merged = new Map<string, Set<string>>();
  for (const { resource, finalizers = [] } of carriers)
    merged.set(resource, new Set([...(merged.get(resource) ?? []), ...finalizers]));
  return [...merged].map(([resource, prefixes]) => ({
    resource,
    ...(prefixes.size > 0 && { finalizers: [...prefixes] }),
  }));
}

export function isClusterScopedBuiltIn(resource: string): boolean {
  return /^(nodes|namespaces|persistentvolumes|cluster.+|.+classes|.+webhookconfigurations)$/.test(
    splitResource(resource).plural,
  );
}

/** Every usual or foreign kind that an operator may put a finalizer on. A user's rights reach further than a hook's should. */
export function carriersOpenTo(grants: Grant[], { kinds }: Inventory): Carrier[] {
  const foreign = kinds.filter(
    ({ role, unsure, excluded, resource }) => role === "foreign" && !unsure && !excluded && !resource.startsWith("*."),
  );
  return [...usualCarriers, ...foreign.map(({ resource }) => resource)]
    .filter((resource) => allows(grants, resource, "update", "patch"))
    .map((resource) => ({ resource }));
}
