import { plannedKinds } from "../../../../detect/planning.ts";
import { engineScript } from "../../../../guard/engine-script.ts";
import { subchartOf } from "../../../../model/manifest-source.ts";
import type { PlannedKind } from "../../../../model/plan.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";

export const guardStale: LintRule = {
  id: "guard-stale",
  severity: "warning",
  summary:
    "The guard was written by another version of the plugin, or for kinds, an order or a configuration that have changed since.",
  remedy: "Renew the guard: helm finalizer-guard inject CHART",
  fixable: true,
  check: ({ inventory, guards, chart }) =>
    // A subchart's guard is for that chart's authors to renew.
    guards
      .filter(({ manifest }) => subchartOf(manifest) === "")
      .flatMap(({ plan, engine, manifest }) => {
        const current = plannedKinds(inventory);
        const essence = (kind?: PlannedKind): string => JSON.stringify([kind?.role, kind?.before]);
        // Without the chart its configuration is unknown, and so is what the plan should be.
        const changed = (chart ? plan.kinds : []).filter(
          (kind) => essence(kind) !== essence(current.find(({ resource }) => resource === kind.resource)),
        );
        return [
          ...(engine.trim() === engineScript() ? [] : ["The guard's engine is not that of this version of the plugin"]),
          ...(changed.length > 0
            ? [`The guard's plan is out of date for ${inWords(changed.map(({ resource }) => resource))}`]
            : []),
        ].map((message) => ({ message, at: manifest }));
      }),
};
