import { groupBy } from "../../../../collections.ts";
import type { Inventory } from "../../../../detect/inventory.ts";
import { isWorkload } from "../../../../detect/operators/candidates.ts";
import { plannedKinds } from "../../../../detect/planning.ts";
import { engineScript } from "../../../../guard/engine-script.ts";
import { splitResource } from "../../../../model/kube-object.ts";
import { groupOf, isKind, type Manifest } from "../../../../model/manifest.ts";
import { isInCrdsFolder, subchartOf } from "../../../../model/manifest-source.ts";
import type { Plan, PlannedKind } from "../../../../model/plan.ts";
import { crdGroup } from "../../../../model/record.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";

export const guardStale: LintRule = {
  id: "guard-stale",
  severity: "warning",
  summary:
    "The guard was written by another version of the plugin, or for kinds, templates, an order or a configuration that have changed since.",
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
        const unrecorded = kindsUnrecorded(plan, inventory);
        return [
          ...(engine.trim() === engineScript() ? [] : ["The guard's engine is not that of this version of the plugin"]),
          ...(changed.length > 0
            ? [`The guard's plan is out of date for ${inWords(changed.map(({ resource }) => resource))}`]
            : []),
          ...(unrecorded.length > 0 ? [`The guard does not see every ${inWords(unrecorded)} of the chart`] : []),
        ].map((message) => ({ message, at: manifest }));
      }),
};

/** The kinds of which a template that was added since `inject` holds objects. They are counted, as names can be random. */
function kindsUnrecorded({ record, kinds }: Plan, { manifests }: Inventory): string[] {
  // A plan of version 1 has no record.
  const keys = record ? [...record.deleted, ...record.kept, ...record.hook] : undefined;
  const groups = kinds.map(({ resource }) => splitResource(resource).group);
  const known = (manifest: Manifest): boolean =>
    isWorkload(manifest) ||
    isKind(manifest, crdGroup, "CustomResourceDefinition") ||
    (groups.includes(groupOf(manifest)) &&
      kinds.some(({ resource }) => resource.startsWith(manifest.kind.toLowerCase().slice(0, -1))));
  const byKind = groupBy(
    manifests.filter((manifest) => known(manifest) && !isInCrdsFolder(manifest)),
    (manifest) => `${groupOf(manifest)}/${manifest.kind}/`,
  );
  return [...byKind].flatMap(([prefix, { length, 0: first }]) =>
    keys && keys.filter((key) => key.startsWith(prefix)).length < length ? [first?.kind ?? ""] : [],
  );
}
