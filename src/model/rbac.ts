import { splitResource } from "./kube-object.ts";
import { listOf, type Manifest, podSpecOf } from "./manifest.ts";

export interface PolicyRule {
  apiGroups?: string[];
  resources?: string[];
  resourceNames?: string[];
  verbs?: string[];
}

/** One rule that reaches an account. */
export interface Grant extends Required<PolicyRule> {
  /** Absent means everywhere. */
  namespace?: string;
}

export const rbacGroup = "rbac.authorization.k8s.io";

export function accountOf(workload: Manifest): string {
  const spec = podSpecOf(workload);
  return String(spec.serviceAccountName || spec.serviceAccount || "default");
}

export function normalRule({ apiGroups, resources, resourceNames, verbs }: PolicyRule): Grant {
  const words = (list?: string[]): string[] => listOf(list).map(String);
  return {
    apiGroups: words(apiGroups),
    resources: words(resources),
    resourceNames: words(resourceNames),
    verbs: words(verbs),
  };
}

/** The grants that allow one of `verbs` on every object of `resource`, which may end in `/status`. */
export function allowing(grants: Grant[], resource: string, ...verbs: string[]): Grant[] {
  const [name = "", subresource] = resource.split("/");
  const { plural, group } = splitResource(name);
  const names = subresource ? [`${plural}/${subresource}`, `*/${subresource}`] : [plural];
  const has = (list: string[], wanted: string): boolean => list.includes(wanted) || list.includes("*");
  return grants.filter(
    (grant) =>
      has(grant.apiGroups, group) &&
      grant.resourceNames.length === 0 &&
      names.some((one) => has(grant.resources, one)) &&
      verbs.some((verb) => has(grant.verbs, verb)),
  );
}

export function allows(grants: Grant[], resource: string, ...verbs: string[]): boolean {
  return allowing(grants, resource, ...verbs).length > 0;
}

/** Without the rules that say `*` for resources or groups. A wildcard shows power, not intent. */
export function named(grants: Grant[]): Grant[] {
  return grants.map((grant) => ({
    ...grant,
    apiGroups: grant.apiGroups.filter((group) => group !== "*"),
    resources: grant.resources.filter((resource) => !resource.startsWith("*")),
  }));
}
