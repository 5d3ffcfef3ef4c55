import { groupBy, unique } from "../collections.ts";
import type { Inventory } from "../detect/inventory.ts";
import { isBuiltInGroup } from "../detect/kinds/api-groups.ts";
import { isClusterScopedBuiltIn } from "../detect/kinds/carriers.ts";
import type { PolicyRule } from "../detect/operators/rbac.ts";
import { kindsToDrain } from "../detect/planning.ts";
import { splitResource } from "../model/kube-object.ts";
import { isSubscribed, removalResources } from "../olm/resources.ts";

/** The hook's rights, in the parts from which the templates make its Roles and its ClusterRole. */
export interface HookRules {
  read: PolicyRule[];
  delete: PolicyRule[];
  clusterRead: PolicyRule[];
  clusterDelete: PolicyRule[];
}

export function hookRules(inventory: Inventory): HookRules {
  const kinds = kindsToDrain(inventory);
  const of = (wanted: typeof kinds): string[] => wanted.map(({ resource }) => resource);
  const namespaced = kinds.filter(({ crd }) => crd?.namespaced !== false);
  const clusterScoped = kinds.filter(({ crd }) => crd?.namespaced === false);
  const workloads = inventory.operators
    .filter((operator) => !isSubscribed(operator))
    .map(({ kind }) => `${kind.toLowerCase()}s.apps`);
  const olm = inventory.operators.some(isSubscribed) ? removalResources : { deleted: [], read: [] };
  const carriers = groupBy(
    inventory.carriers.map(({ resource }) => resource),
    (resource) => isBuiltInGroup(splitResource(resource).group) && isClusterScopedBuiltIn(resource),
  );
  return {
    read: rulesFor(
      [...of(namespaced), ...workloads, ...olm.deleted, ...olm.read, ...(carriers.get(false) ?? [])],
      ["get", "list"],
    ),
    delete: rulesFor([...of(namespaced.filter(({ excluded }) => !excluded)), ...olm.deleted], ["delete"]),
    clusterRead: [
      ...rulesFor([...of(clusterScoped), ...(carriers.get(true) ?? [])], ["get", "list"]),
      {
        apiGroups: ["apiextensions.k8s.io"],
        resources: ["customresourcedefinitions"],
        resourceNames: of(kinds),
        verbs: ["get"],
      },
    ],
    clusterDelete: rulesFor(of(clusterScoped.filter(({ excluded }) => !excluded)), ["delete"]),
  };
}

function rulesFor(resources: string[], verbs: string[]): PolicyRule[] {
  const byGroup = groupBy(unique(resources).sort().map(splitResource), ({ group }) => group);
  return [...byGroup].map(([group, members]) => ({
    apiGroups: [group],
    resources: members.map(({ plural }) => plural),
    verbs,
  }));
}
