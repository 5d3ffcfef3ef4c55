import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../../../collections.ts";
import type { Inventory } from "../../../../detect/inventory.ts";
import { isWorkload } from "../../../../detect/operators/candidates.ts";
import { readFacts } from "../../../../guard/facts.ts";
import { engineScript } from "../../../../guard/library/library.ts";
import { hookFile, releasedFactsFile } from "../../../../guard/names.ts";
import { splitResource } from "../../../../model/kube-object.ts";
import { groupOf, isKind, type Manifest } from "../../../../model/manifest.ts";
import { isInCrdsFolder, subchartOf } from "../../../../model/manifest-source.ts";
import type { Plan } from "../../../../model/plan.ts";
import { crdGroup } from "../../../../model/record.ts";
import { inWords } from "../../../../text.ts";
import type { Edit } from "../../../inject/edits/edits.ts";
import { valuesFile } from "../../../inject/values/values-block.ts";
import { type Fault, inFile, type LintInput, type LintRule } from "../../rule.ts";

export const guardStale: LintRule = {
  id: "guard-stale",
  severity: "warning",
  summary:
    "The guard is not what `inject` would write now, as `inject --check` would say. That is an error if the chart's kinds, rights, templates or configuration have changed. It is a warning if an older version of the plugin wrote the guard, or if only a value was edited.",
  remedy: "Renew the guard: helm finalizer-guard inject CHART",
  fixable: true,
  check: (input) => {
    const inFiles = staleFiles(input);
    if (inFiles.length > 0 || input.audit?.version) return inFiles;
    // A subchart's guard is for that chart's authors to renew.
    return input.guards
      .filter(({ manifest }) => subchartOf(manifest) === "")
      .flatMap(({ plan, engine, manifest }) => {
        const unrecorded = kindsUnrecorded(plan, input.inventory);
        return [
          ...(input.chart || engine.trim() === engineScript()
            ? []
            : ["The program that the guard's hook runs is from another version of the plugin"]),
          ...(unrecorded.length > 0 ? [`The guard does not see every ${inWords(unrecorded)} of the chart`] : []),
        ].map((message) => ({ message, at: manifest }));
      });
  },
};

function staleFiles({ audit, chart }: LintInput): Fault[] {
  if (!audit || audit.version?.is === "newer") return [];
  const { version, edits, refusal, damaged } = audit;
  const files = edits?.proposals.map(({ file }) => file).filter((name) => !damaged.some(({ file }) => file === name));
  const at = inFile(chart, version && !version.name ? releasedFactsFile : hookFile);
  if (version) return [{ message: `The guard is of an older version of the plugin, ${version.name ?? "0.1.0"}`, at }];
  if (refusal) return [{ message: "The guard cannot be renewed", at, severity: "error" }];
  if (!edits || !files?.length) return [];
  const { added, removed } = edits.drift;
  const kinds = [
    ...(added.length > 0 ? [`, it misses ${inWords(added)}`] : []),
    ...(removed.length > 0 ? [`, it still has ${inWords(removed)}`] : []),
  ];
  const message = `The guard is out of date${kinds.join("")}: inject would change ${inWords(files)}`;
  return [{ message, at, severity: edits.proposals.some(changesTheDrain) ? "error" : "warning" }];
}

/** An edited value counts at once. The template repeats it only for `helm upgrade --reuse-values`. */
function changesTheDrain({ file, before, after }: Edit): boolean {
  const essence = (template?: string): object => ({ ...readFacts(template), defaults: 0, unset: 0, defaultOff: 0 });
  return file === valuesFile || (file === hookFile && !isDeepStrictEqual(essence(before), essence(after)));
}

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
