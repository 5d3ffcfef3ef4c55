import { type RoleBinding, splitResource } from "../../model/kube-object.ts";
import { isKind, listOf, podSpecOf } from "../../model/manifest.ts";
import { accountOf, allows, type Grant, named, rbacGroup } from "../../model/rbac.ts";
import type { FoundKind, FoundOperator, Inventory } from "../inventory.ts";
import { bindingsOf, grantsBy, isBinding, roleOf } from "./rbac.ts";

/** Roles of Kubernetes and OpenShift that are known to let nobody update anything. */
const harmlessRole =
  /^(view|extension-apiserver-authentication-reader|system:(auth-delegator|basic-user|discovery|monitoring|public-info-viewer|openshift:scc:.+))$/;

/**
 * Whether these rules may write the finalizers of some object of a kind. That takes `update` or `patch` on the object
 * itself. A write to `/status` drops changes to the metadata, `/finalizers` is only asked about for owner references,
 * and who creates an object with a finalizer, or adds one in a webhook, still cannot take it off.
 */
function mayUpdate(grants: Grant[], resource: string): boolean {
  const { plural, group } = splitResource(resource);
  const onAnyObject = grants.map((grant) => ({ ...grant, resourceNames: [] }));
  const plurals =
    plural === "*" ? grants.flatMap(({ resources }) => resources.filter((one) => !one.includes("/"))) : [plural];
  return plurals.some((one) => allows(onAnyObject, group ? `${one}.${group}` : one, "update", "patch"));
}

/** It can get, or give to a pod that it makes, rights that it does not have. */
function mayGainRights(grants: Grant[]): boolean {
  const onAnyObject = grants.map((grant) => ({ ...grant, resourceNames: [] }));
  return (
    ["roles", "clusterroles"].some((plural) => allows(onAnyObject, `${plural}.${rbacGroup}`, "bind", "escalate")) ||
    ["users", "groups", "serviceaccounts"].some((plural) => allows(onAnyObject, plural, "impersonate"))
  );
}

/** The rights that a binding gives. Nothing if the manifests do not show them all. */
function shownBy(binding: RoleBinding, { manifests, releaseNamespace }: Inventory): Grant[] | undefined {
  const role = roleOf(binding, manifests, releaseNamespace);
  // Any other chart can add to an aggregated role.
  if (role ? role.aggregationRule : !harmlessRole.test(String(binding.roleRef?.name))) return undefined;
  const grants = grantsBy(binding, manifests, releaseNamespace);
  return mayGainRights(grants) ? undefined : grants;
}

/** The bindings that a lasting pod could run with: also one that the operator makes, with an account from the chart. */
function lastingBindings({ manifests }: Inventory): RoleBinding[] {
  const users = manifests.filter((manifest) => listOf(podSpecOf(manifest).containers).length > 0);
  const endsSoon = (account: string): boolean => {
    const pods = users.filter((manifest) => accountOf(manifest) === account);
    return pods.length > 0 && pods.every((manifest) => isKind(manifest, "batch", "Job"));
  };
  return manifests
    .filter(isBinding)
    .filter(({ subjects }) =>
      listOf(subjects).some(({ kind, name }) =>
        kind === "Group" || kind === "User" ? /^system:/.test(String(name)) : !endsSoon(String(name)),
      ),
    );
}

/** Other kinds on which the operator may keep a finalizer, as a Gateway's controller does on its GatewayClass. */
function hasCarrier({ grants }: FoundOperator, { carriers, kinds }: Inventory): boolean {
  const marksOthers = ({ resource, unsure }: FoundKind): boolean =>
    unsure === true ||
    !allows(grants, resource, "create") ||
    allows(named(grants), `${resource}/finalizers`, "update", "patch");
  const others = kinds.filter(
    (kind) => kind.role === "foreign" && kind.reason.type !== "excluded" && marksOthers(kind),
  );
  return [...carriers, ...others].some(({ resource }) => mayUpdate(grants, resource));
}

export function kindsOf({ id }: FoundOperator, { kinds }: Inventory): FoundKind[] {
  return kinds.filter(({ role, operators }) => role === "managed" && operators.includes(id));
}

/** Whether anything in the chart could run a finalizer on this kind, leaving out what the bindings `apart` allow. */
export function mayBeFinalized(resource: string, inventory: Inventory, apart: RoleBinding[] = []): boolean {
  const { operators, kinds } = inventory;
  // The chart's roles say nothing of an operator that runs elsewhere, or that has its rights from elsewhere.
  const unseen =
    kinds.some((kind) => kind.resource === resource && (kind.role === "foreign" || kind.external)) ||
    operators.length === 0 ||
    operators.some(({ basis }) => basis.type === "package" || basis.type === "configuration");
  return (
    unseen ||
    lastingBindings(inventory)
      .filter((binding) => !apart.includes(binding))
      .map((binding) => shownBy(binding, inventory))
      .some((grants) => !grants || mayUpdate(grants, resource))
  );
}

/**
 * Whether the manifests prove that an operator runs no finalizer, so that nothing hangs for want of it. Another
 * operator answers for its own rights. Those of any other account count as this one's.
 */
export function isReadOnly(operator: FoundOperator, inventory: Inventory): boolean {
  const { operators, manifests, releaseNamespace } = inventory;
  const updates = inventory.kinds.some(
    ({ role, resource }) => role === "managed" && mayUpdate(operator.grants, resource),
  );
  if (operator.basis.type !== "rights" || updates || hasCarrier(operator, inventory)) return false;
  const bindings = ({ manifest }: FoundOperator): RoleBinding[] => bindingsOf(manifest, manifests, releaseNamespace);
  const own = bindings(operator);
  const apart = operators.flatMap(bindings).filter((binding) => !own.includes(binding));
  return kindsOf(operator, inventory).every(({ resource }) => !mayBeFinalized(resource, inventory, apart));
}
