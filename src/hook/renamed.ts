import { type HookPlan, hookNamespace } from "../model/plan.ts";
import type { Pod } from "./pod.ts";

/**
 * kustomize may add a prefix or a suffix to every name, or set every namespace, but not inside the plan. Then this gives
 * the plan with the hook's own objects where they really are. Its other names may be those of another release.
 */
export function asRenamed(plan: HookPlan, { jobName, actual }: Pod): HookPlan | undefined {
  if (!actual || (actual.jobName === jobName && actual.namespace === hookNamespace(plan))) return undefined;
  const { namespace } = actual;
  const { bindings } = plan.hook;
  const moved = bindings && {
    ...bindings,
    name: actual.jobName.replace(jobName, bindings.name),
    namespaces: namespace === hookNamespace(plan) ? bindings.namespaces : [namespace],
  };
  return { ...plan, hook: { ...plan.hook, namespace, bindings: moved } };
}
