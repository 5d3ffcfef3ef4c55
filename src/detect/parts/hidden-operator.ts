import { isKind, listOf } from "../../model/manifest.ts";
import { normalRule, rbacGroup } from "../../model/rbac.ts";
import { goesWithRelease } from "../kinds/crds.ts";
import { isWorkload } from "../operators/candidates.ts";
import type { Role } from "../operators/rbac.ts";
import type { ChartPart } from "./chart-part.ts";
import type { GroupKind } from "./plurals.ts";

/**
 * Whether this is more likely an operator's chart, rendered without its workload or its roles. A guard that took that
 * operator for another release's would let it go too early.
 */
export function mayHideOperator(
  { manifests, candidates, shipped }: ChartPart,
  written: GroupKind[],
  groups: string[],
): boolean {
  const withoutRoles = candidates.some(({ calling, grants }) => calling === "controller" && grants.length === 0);
  if (!shipped.some(({ group }) => groups.includes(group))) return withoutRoles;
  if (manifests.some(isWorkload)) return withoutRoles;
  const idleAccount = manifests.some((manifest) => isKind(manifest, "", "ServiceAccount") && goesWithRelease(manifest));
  const grantsGroup = manifests.some(
    (role: Role) =>
      isKind(role, rbacGroup, "Role", "ClusterRole") &&
      listOf(role.rules).some((rule) => normalRule(rule).apiGroups.some((group) => groups.includes(group))),
  );
  const writes = (...kinds: string[]): boolean => written.some(({ kind }) => kinds.includes(kind));
  const switchedOff = writes("Deployment", "StatefulSet", "DaemonSet") && writes("RoleBinding", "ClusterRoleBinding");
  return switchedOff || (idleAccount && grantsGroup);
}
