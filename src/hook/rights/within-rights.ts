import { unique } from "../../collections.ts";
import type { HookPlan, Plan, Rights } from "../../model/plan.ts";
import { rbacGroup } from "../../model/rbac.ts";
import type { Situation } from "../situation.ts";

const clusterRbac = [`clusterroles.${rbacGroup}`, `clusterrolebindings.${rbacGroup}`];

/** Who may not list these cannot tell whether a second install of the operator serves an object. */
export const showSecondInstalls = [
  "deployments.apps",
  `roles.${rbacGroup}`,
  `rolebindings.${rbacGroup}`,
  ...clusterRbac,
];

/** The account may list none of the operator's kinds, anywhere. A kind that is not served has no entry. */
export function listsNothing({ kinds, carriers }: Plan, { list }: Rights): boolean {
  const served = (kinds.length > 0 ? kinds : carriers).flatMap(({ resource }) => (list[resource] ? [resource] : []));
  return served.length > 0 && served.every((resource) => list[resource]?.length === 0);
}

/** The plan, cut down to what a borrowed account may do. What it cannot see makes it delete less. */
export function withinRights(plan: HookPlan, { rights, unread }: Pick<Situation, "rights" | "unread">): HookPlan {
  if (!rights) return plan;
  const resources = (of: { resource: string }[]): string[] => of.map(({ resource }) => resource);
  const places = unique(plan.kinds.flatMap(({ resource }) => rights.list[resource] ?? []));
  const namespaces = places.filter(Boolean);
  const visible = plan.visible ?? (namespaces.length > 0 ? namespaces : undefined);
  const misses = (resource: string): boolean => {
    const allowed = rights.list[resource] ?? [""];
    return !allowed.includes("") && (visible ?? [""]).some((place) => !allowed.includes(place));
  };
  const managed = resources(plan.kinds.filter(({ role }) => role === "managed"));
  const needed = [...managed, ...showSecondInstalls.filter((kind) => !(visible && clusterRbac.includes(kind)))];
  // What it lists in the whole cluster may be served from a namespace that it does not see.
  const doubts = unread.length > 0 || needed.some(misses) || (visible && places.includes(""));
  return {
    ...plan,
    visible,
    unlisted: [
      ...(plan.unlisted ?? []),
      ...resources([...plan.kinds, ...plan.carriers]).filter(misses),
      ...(visible === plan.visible ? [] : ["other namespaces"]),
    ],
    operators: plan.operators.map((operator) => ({ ...operator, unread: unread.includes(operator.kind) })),
    // With `argocd`, the user has said that no annotation of Helm's is needed.
    rights: { ...rights, only: doubts ? (plan.hook.argocd ? "recorded" : "annotated") : undefined },
    policy: doubts ? { ...plan.policy, scope: "release" } : plan.policy,
  };
}
