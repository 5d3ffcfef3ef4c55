import { groupBy, unique } from "../collections.ts";
import type { Inventory } from "../detect/inventory.ts";
import { isBuiltInGroup } from "../detect/kinds/api-groups.ts";
import { carriersOpenTo, isClusterScopedBuiltIn, kindsWritten } from "../detect/kinds/carriers.ts";
import { isClusterScoped, kindsToDrain } from "../detect/planning.ts";
import { splitResource } from "../model/kube-object.ts";
import type { Plan } from "../model/plan.ts";
import { allows, type PolicyRule, rbacGroup } from "../model/rbac.ts";
import { crdGroup } from "../model/record.ts";
import { extensionOwners, isExtension } from "../olm/extensions/resources.ts";
import { isStandIn, isSubscribed, removalResources } from "../olm/resources.ts";

/** The hook's rights, in the parts from which the library makes its Roles and its ClusterRole. */
export type HookRules = Record<"watchedNamespaces" | "cluster" | "ownNamespace", PolicyRule[]>;

/** To say why an object is stuck. With no `get`, they do not count among the kinds that may go with an object. */
const explaining = {
  namespaced: ["events"],
  cluster: [
    ...["mutating", "validating"].map((type) => `${type}webhookconfigurations.admissionregistration.k8s.io`),
    "endpointslices.discovery.k8s.io",
  ],
};

/** Where operators' objects most often have dependents, and what shows a second install. The `admin` role reads them all. */
const usualKinds = [
  ...["configmaps", "persistentvolumeclaims", "pods", "serviceaccounts", "services"],
  ...["daemonsets", "deployments", "replicasets", "statefulsets"].map((plural) => `${plural}.apps`),
  ...["cronjobs.batch", "jobs.batch", "ingresses.networking.k8s.io"],
  ...["roles", "rolebindings"].map((plural) => `${plural}.${rbacGroup}`),
];
const usualClusterKinds = [
  ...["namespaces", "persistentvolumes", `customresourcedefinitions.${crdGroup}`],
  ...["clusterroles", "clusterrolebindings"].map((plural) => `${plural}.${rbacGroup}`),
];

/** What the hook looks at beside the operator's own kinds, and what it would have to and may not. */
export function hookSight(inventory: Inventory): Required<Pick<Plan, "carriers" | "related" | "unlisted">> {
  const grants = inventory.operators.flatMap(({ grants }) => grants);
  const own = kindsToDrain(inventory).map(({ resource }) => resource);
  const ownGroups = own.map((resource) => `*.${splitResource(resource).group}`);
  const chosen = inventory.carriers.map(({ resource }) => resource);
  const written = kindsWritten(grants, "create", "update", "patch");
  // A role has to name a kind, and whoever installed the operator is sure to hold only the operator's own rights.
  const listable = written.filter(
    (resource) => !resource.includes("*") && resource !== "secrets" && allows(grants, resource, "list"),
  );
  // The hook only reads these: Helm deletes the extension, and the garbage collector the rest.
  const owners = inventory.operators.some(isExtension) ? extensionOwners() : [];
  const related = unique([...usualKinds, ...usualClusterKinds, ...chosen, ...listable, ...owners]).filter(
    (kind) => !own.includes(kind),
  );
  const unlisted = [
    ...(allows(grants, "secrets", "create", "update", "patch") ? ["secrets"] : []),
    ...written,
    // Only a cluster tells what an operator of OLM's writes.
    ...(inventory.operators.some(isStandIn) ? ["*.*"] : []),
  ];
  return {
    carriers: carriersOpenTo(grants, inventory).filter(({ resource }) => related.includes(resource)),
    related,
    unlisted: unique(
      unlisted.map((resource) => (resource === "*" || resource.endsWith(".*") ? "*.*" : resource)),
    ).filter((resource) => ![...related, ...own, ...ownGroups].includes(resource)),
  };
}

export function hookRules(inventory: Inventory): HookRules {
  const kinds = kindsToDrain(inventory);
  const of = (wanted: typeof kinds): string[] => wanted.map(({ resource }) => resource);
  const namespaced = kinds.filter((kind) => !isClusterScoped(kind));
  const clusterScoped = kinds.filter(isClusterScoped);
  const olm = inventory.operators.some(isSubscribed) ? removalResources : { deleted: [], read: [] };
  const carriers = inventory.carriers
    .map(({ resource }) => resource)
    .filter((resource) => !(isBuiltInGroup(splitResource(resource).group) && isClusterScopedBuiltIn(resource)));
  const read = [...of(namespaced), ...usualKinds, ...olm.deleted, ...olm.read, ...carriers];
  // The rest is read only where there is a ClusterRole, so that a namespace admin can grant the Roles.
  const rest = hookSight(inventory).related.filter((resource) => !read.includes(resource));
  const deletable = (wanted: typeof kinds): string[] => of(wanted.filter(({ excluded }) => !excluded));
  const granting = (deleted: string[], seen: string[], listed: string[]): PolicyRule[] => [
    ...rulesFor(deleted, ["get", "list", "delete"]),
    ...rulesFor(
      seen.filter((resource) => !deleted.includes(resource)),
      ["get", "list"],
    ),
    ...rulesFor(listed, ["list"]),
  ];
  return {
    watchedNamespaces: granting([...deletable(namespaced), ...olm.deleted], read, explaining.namespaced),
    cluster: granting(deletable(clusterScoped), [...of(clusterScoped), ...rest], explaining.cluster),
    ownNamespace: rulesFor(["events"], ["create", "patch"]),
  };
}

function rulesFor(resources: string[], verbs: string[]): PolicyRule[] {
  const byGroup = groupBy(unique(resources).sort().map(splitResource), ({ group }) => group);
  return [...byGroup].map(([group, members]) => ({
    verbs,
    apiGroups: [group],
    resources: members.map(({ plural }) => plural),
  }));
}
