import { groupBy, unique } from "../../collections.ts";
import type { FoundOperator, Inventory } from "../../detect/inventory.ts";
import { bindingsOf, roleOf } from "../../detect/operators/rbac.ts";
import type { Manifest } from "../../model/manifest.ts";
import { accountOf, type Grant, rbacGroup } from "../../model/rbac.ts";
import { rescueLabels } from "./scratch-namespace.ts";

export interface RescueWarning {
  type: "meets-living-objects" | "rules-widened";
  operator: string;
}

/** Where the stuck objects are. */
export interface StuckNamespaces {
  namespaces: string[];
  terminating: string[];
  /** An operator that watches everything would also meet objects that are alive. */
  hasBystanders: boolean;
}

export function rbacFor(
  { manifests, releaseNamespace: scratch }: Inventory,
  operator: FoundOperator,
  stuckIn: StuckNamespaces,
  warnings: RescueWarning[],
): Manifest[] {
  const placesOf = (namespace: string | undefined): string[] => {
    if (namespace && namespace !== scratch && namespace !== operator.namespace)
      return stuckIn.terminating.includes(namespace) ? [""] : [namespace];
    if (!namespace) return [""];
    // Nothing can be created in a terminating namespace, so only a ClusterRole reaches into it.
    return [
      scratch,
      ...(operator.boundIn ? stuckIn.namespaces.map((name) => (stuckIn.terminating.includes(name) ? "" : name)) : []),
    ];
  };
  const placed = operator.grants
    .filter(({ resources }) => resources.length > 0)
    .flatMap((grant) => unique(placesOf(grant.namespace)).map((place) => ({ place, grant })));
  if (placed.some(({ place, grant }) => !place && grant.namespace))
    warnings.push({ type: "rules-widened", operator: operator.name });
  const subjects = [{ kind: "ServiceAccount", name: accountOf(operator.manifest), namespace: scratch }];
  const rbac = (kind: string, place: string, name: string, body: object): Manifest => ({
    apiVersion: `${rbacGroup}/v1`,
    kind: place ? kind : `Cluster${kind}`,
    metadata: { name, namespace: place || undefined, labels: rescueLabels(scratch) },
    ...body,
  });
  const name = `${scratch}-${operator.id}`;
  const asRule = ({ namespace: _, ...rule }: Grant): object => rule;
  const builtIn = bindingsOf(operator.manifest, manifests, scratch).filter(
    (binding) =>
      binding.kind === "ClusterRoleBinding" &&
      binding.roleRef?.name?.startsWith("system:") &&
      !roleOf(binding, manifests, scratch),
  );
  return [
    ...[...groupBy(placed, ({ place }) => place)].flatMap(([place, members]) => [
      rbac("Role", place, name, { rules: members.map(({ grant }) => asRule(grant)) }),
      rbac("RoleBinding", place, name, { subjects, roleRef: { kind: place ? "Role" : "ClusterRole", name } }),
    ]),
    ...builtIn.map(({ roleRef }, index) => rbac("RoleBinding", "", `${name}-${index}`, { subjects, roleRef })),
  ];
}
