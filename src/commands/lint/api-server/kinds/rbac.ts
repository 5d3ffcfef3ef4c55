import type { V1Role, V1RoleBinding } from "@kubernetes/client-node";
import { inFormat, requiredIn } from "../formats.ts";
import { demand, each, oneOf, type Problem, required } from "../problem.ts";

const rbacGroup = "rbac.authorization.k8s.io";

export function roleProblems({ kind, rules }: V1Role): Problem[] {
  return each(rules, "rules", ({ verbs, apiGroups, resources, resourceNames, nonResourceURLs }, at) => [
    ...required(verbs, `${at}.verbs`),
    ...(nonResourceURLs?.length
      ? demand(
          kind === "ClusterRole" && !apiGroups?.length && !resources?.length && !resourceNames?.length,
          `${at}.nonResourceURLs`,
          "needs a rule of its own in a ClusterRole",
        )
      : [...required(apiGroups, `${at}.apiGroups`), ...required(resources, `${at}.resources`)]),
  ]);
}

export function bindingProblems({ kind, roleRef, subjects }: V1RoleBinding): Problem[] {
  const namespaced = kind === "RoleBinding";
  return [
    ...oneOf(roleRef?.apiGroup, "roleRef.apiGroup", [rbacGroup]),
    ...required(roleRef?.kind, "roleRef.kind"),
    ...oneOf(roleRef?.kind, "roleRef.kind", namespaced ? ["Role", "ClusterRole"] : ["ClusterRole"]),
    ...requiredIn(roleRef?.name, "roleRef.name", "pathSegment"),
    ...each(subjects, "subjects", (subject, at) => [
      ...required(subject.name, `${at}.name`),
      ...required(subject.kind, `${at}.kind`),
      ...oneOf(subject.kind, `${at}.kind`, ["ServiceAccount", "User", "Group"]),
      ...(subject.kind === "ServiceAccount"
        ? [
            ...inFormat(subject.name, `${at}.name`, "subdomain"),
            ...demand(!subject.apiGroup, `${at}.apiGroup`, "must be empty for a ServiceAccount"),
            ...(namespaced ? [] : required(subject.namespace, `${at}.namespace`)),
          ]
        : oneOf(subject.apiGroup, `${at}.apiGroup`, [rbacGroup])),
    ]),
  ];
}
