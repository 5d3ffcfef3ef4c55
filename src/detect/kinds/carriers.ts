import { unique } from "../../collections.ts";
import { splitResource } from "../../model/kube-object.ts";
import type { Carrier } from "../../model/plan.ts";
import { allows, type Grant, named } from "../../model/rbac.ts";
import type { Inventory } from "../inventory.ts";
import { isBuiltInGroup } from "./api-groups.ts";

const usualCarriers = [
  "configmaps",
  "daemonsets.apps",
  "deployments.apps",
  "statefulsets.apps",
  "ingresses.networking.k8s.io",
  "persistentvolumeclaims",
  "serviceaccounts",
  "services",
];

/** Kinds that operators write for their own bookkeeping, and that are nobody's dependents or carriers. */
const plumbing = /^(events|leases|endpoints|endpointslices|bindings|.*reviews|certificatesigningrequests)$/;

/** The kinds that these rules name and allow one of `verbs` on. `*.group` stands for a group, and `*.*` for all. */
export function kindsWritten(grants: Grant[], ...verbs: string[]): string[] {
  const resources = grants
    .filter((grant) => grant.resourceNames.length === 0 && ["*", ...verbs].some((verb) => grant.verbs.includes(verb)))
    .flatMap(({ apiGroups, resources }) =>
      apiGroups.flatMap((group) =>
        resources
          .filter((plural) => /^(\*|[a-z0-9-]+)$/.test(plural) && !plumbing.test(plural))
          .map((plural) => (group ? `${plural}.${group}` : plural)),
      ),
    );
  return unique(resources).sort();
}

function builtInsUpdated(grants: Grant[]): string[] {
  return kindsWritten(grants, "update", "patch").filter((resource) => {
    const { plural, group } = splitResource(resource);
    return isBuiltInGroup(group) && !resource.includes("*") && plural !== "customresourcedefinitions";
  });
}

/** Built-in kinds on which an operator's rules suggest that it puts finalizers. */
export function carriersBy(grants: Grant[]): Carrier[] {
  const rules = named(grants);
  const namesFinalizers = (resource: string): boolean => allows(rules, `${resource}/finalizers`, "update", "patch");
  // An operator updates what it creates. Updating what it does not create is how a finalizer gets there.
  const marksOthers = (resource: string): boolean =>
    namesFinalizers(resource) || (usualCarriers.includes(resource) && !allows(rules, resource, "create"));
  return (
    builtInsUpdated(rules)
      // Listing their metadata takes the right to read their content, so only a chart's author can allow that.
      .filter((resource) => resource !== "secrets" && allows(rules, resource, "list", "watch") && marksOthers(resource))
      .map((resource) => ({ resource }))
  );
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

/** The inventory's carriers, and as guesses all other kinds that the operator may put a finalizer on. */
export function carriersOpenTo(grants: Grant[], { kinds, carriers }: Inventory): Carrier[] {
  const foreign = kinds.filter(
    ({ role, unsure, excluded, resource }) => role === "foreign" && !unsure && !excluded && !resource.startsWith("*."),
  );
  const guesses = unique([
    ...usualCarriers,
    "secrets",
    ...builtInsUpdated(grants),
    ...foreign.map(({ resource }) => resource),
  ])
    .filter((resource) => allows(grants, resource, "update", "patch"))
    .filter((resource) => !carriers.some((carrier) => carrier.resource === resource));
  return [...carriers, ...guesses.map((resource) => ({ resource, guessed: true }))];
}
