import type { V1Container, V1PodSpec, V1ResourceRequirements } from "@kubernetes/client-node";
import { containersOf, podSpecOf, runsPod } from "../../../../model/manifest.ts";
import type { LintRule } from "../../rule.ts";
import { isDeleteHook } from "./delete-hook-objects.ts";

export const hookNoResources: LintRule = {
  id: "hook-no-resources",
  severity: "warning",
  summary:
    "A ResourceQuota on CPU or memory refuses a pod that does not state them, unless a LimitRange fills them in. The uninstall then waits until Helm's timeout.",
  remedy: "Give each of the hook's containers requests and limits for cpu and memory.",
  check: ({ manifests }) =>
    manifests
      .filter((manifest) => isDeleteHook(manifest) && runsPod(manifest))
      .flatMap((hook) => {
        // A quota asks nothing of the containers in a pod that has resources of its own.
        if (unstated((podSpecOf(hook) as V1PodSpec).resources).length < 4) return [];
        const containers = containersOf(hook) as V1Container[];
        const lacking = new Set(containers.flatMap(({ resources }) => unstated(resources)));
        if (lacking.size === 0) return [];
        const message = `${hook.kind} ${hook.metadata.name} has no ${[...lacking].sort().join(", ")}, so a quota would refuse its pod`;
        return [{ message, at: hook }];
      }),
};

function unstated(resources: V1ResourceRequirements | undefined): string[] {
  return ["cpu", "memory"].flatMap((name) => {
    // A limit is also the default of its request.
    if (resources?.limits?.[name] !== undefined) return [];
    return [`limits.${name}`, ...(resources?.requests?.[name] === undefined ? [`requests.${name}`] : [])];
  });
}
