import type { LabelSelector, RoleBinding, Subject } from "../../model/kube-object.ts";
import { isKind, listOf, type Manifest } from "../../model/manifest.ts";
import { accountOf, type Grant, normalRule, type PolicyRule, rbacGroup } from "../../model/rbac.ts";
import { selects } from "../../model/selector.ts";

export interface Role extends Manifest {
  rules?: PolicyRule[];
  aggregationRule?: { clusterRoleSelectors?: LabelSelector[] };
}

export function isRole(manifest: Manifest): manifest is Role {
  return isKind(manifest, rbacGroup, "Role", "ClusterRole");
}

export function isBinding(manifest: Manifest): manifest is RoleBinding {
  return isKind(manifest, rbacGroup, "RoleBinding", "ClusterRoleBinding");
}

export function bindingsOf(workload: Manifest, manifests: Manifest[], releaseNamespace: string): RoleBinding[] {
  const account = accountOf(workload);
  const namespace = workload.metadata.namespace ?? releaseNamespace;
  const meansIt = ({ kind, name, namespace: where }: Subject, binding: RoleBinding): boolean => {
    if (kind === "Group") return name === `system:serviceaccounts:${namespace}`;
    if (kind === "User") return name === `system:serviceaccount:${namespace}:${account}`;
    return String(name) === account && String(where ?? binding.metadata.namespace ?? releaseNamespace) === namespace;
  };

  const bindingsWith = (wanted: (subject: Subject, binding: RoleBinding) => boolean): RoleBinding[] =>
    manifests
      .filter(isBinding)
      .filter((binding) => listOf(binding.subjects).some((subject) => wanted(subject, binding)));
  const exact = bindingsWith(meansIt);
  // Some charts are meant for one namespace and name it in their bindings, whichever they are rendered for.
  return exact.length > 0 || account === "default" || workload.metadata.uid
    ? exact
    : bindingsWith(({ name }) => String(name) === account);
}

export function roleOf(binding: RoleBinding, manifests: Manifest[], releaseNamespace: string): Role | undefined {
  const { kind, name } = binding.roleRef ?? {};
  const together = (role: Role): boolean =>
    (role.metadata.namespace ?? releaseNamespace) === (binding.metadata.namespace ?? releaseNamespace);
  return manifests
    .filter(isRole)
    .find((role) => role.kind === kind && role.metadata.name === name && (kind === "ClusterRole" || together(role)));
}

/** The account, bindings and roles in these manifests that a workload runs with. */
export function identityOf(workload: Manifest, manifests: Manifest[], releaseNamespace: string): Manifest[] {
  const bindings = bindingsOf(workload, manifests, releaseNamespace);
  const accounts = manifests.filter(
    ({ kind, metadata }) => kind === "ServiceAccount" && metadata.name === accountOf(workload),
  );
  return [
    ...accounts,
    ...bindings,
    ...bindings.flatMap((binding) => roleOf(binding, manifests, releaseNamespace) ?? []),
  ];
}

/** Workload, account, bindings, roles, rules. */
export function grantsOf(workload: Manifest, manifests: Manifest[], releaseNamespace: string): Grant[] {
  return bindingsOf(workload, manifests, releaseNamespace).flatMap((binding) =>
    grantsBy(binding, manifests, releaseNamespace),
  );
}

export function grantsBy(binding: RoleBinding, manifests: Manifest[], releaseNamespace: string): Grant[] {
  const namespace = binding.kind === "RoleBinding" ? (binding.metadata.namespace ?? releaseNamespace) : undefined;
  const role = roleOf(binding, manifests, releaseNamespace);
  return rulesOf(role ?? builtInRole(binding), manifests, new Set()).map((rule) => ({
    ...normalRule(rule),
    namespace,
  }));
}

function builtInRole({ roleRef }: RoleBinding): Partial<Role> {
  if (roleRef?.kind !== "ClusterRole") return {};
  if (roleRef.name === "cluster-admin") return { rules: [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }] };
  const ladder = ["admin", "edit", "view"];
  const included = ladder.includes(roleRef.name ?? "") ? ladder.slice(ladder.indexOf(roleRef.name ?? "")) : [];
  return {
    aggregationRule: {
      clusterRoleSelectors: included.map((name) => ({
        matchLabels: { [`${rbacGroup}/aggregate-to-${name}`]: "true" },
      })),
    },
  };
}

function rulesOf(role: Partial<Role>, manifests: Manifest[], seen: Set<Partial<Role>>): PolicyRule[] {
  if (seen.has(role)) return [];
  seen.add(role);
  const selectors = listOf(role.aggregationRule?.clusterRoleSelectors);
  const parts = manifests
    .filter(isRole)
    .filter(
      ({ kind, metadata }) =>
        kind === "ClusterRole" && selectors.some((selector) => selects(selector, metadata.labels ?? {})),
    );
  return [...listOf(role.rules), ...parts.flatMap((part) => rulesOf(part, manifests, seen))];
}
