import type { LintRule } from "../../rule.ts";

export const guardMissesKind: LintRule = {
  id: "guard-misses-kind",
  severity: "error",
  summary:
    "The operator has a kind that the guard does not drain, most often because a CRD was added after the last inject.",
  remedy: "Renew the guard: helm finalizer-guard inject CHART",
  fixable: true,
  check: ({ inventory, guards }) => {
    const planned = guards.flatMap(({ plan }) => plan.kinds.map(({ resource }) => resource));
    return inventory.kinds.flatMap(({ resource, role, operators, crd }) => {
      const names = inventory.operators.filter(({ id }) => operators.includes(id)).map(({ name }) => name);
      const guard = guards.find(({ plan }) => plan.operators.some(({ name }) => names.includes(name)));
      if (!guard || role !== "managed" || resource.startsWith("*.") || planned.includes(resource)) return [];
      return [{ message: `The guard does not drain ${resource}`, at: crd?.manifest ?? guard.manifest }];
    });
  },
};
