import type { FoundKind } from "../../../../detect/inventory.ts";
import { isCustomResource } from "../../../../detect/kinds/api-groups.ts";
import { mayBeFinalized } from "../../../../detect/operators/read-only.ts";
import { plannedKinds } from "../../../../detect/planning.ts";
import { covers } from "../../../../detect/upgrade/losses.ts";
import { toItem } from "../../../../model/item.ts";
import { splitResource } from "../../../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../../../model/manifest.ts";
import { neededAmong } from "../../../upgrade/needed.ts";
import type { Comparison } from "../../previous.ts";
import type { Fault, LintRule } from "../../rule.ts";

export const upgradeStrandsResource: LintRule = {
  id: "upgrade-strands-resource",
  severity: "error",
  summary:
    "With `--against`. This version removes one of the release's custom resources together with its operator, or with an object that it refers to. Helm deletes them all at once, so its finalizer never runs.",
  remedy:
    "Do it in two chart versions: remove the custom resource in the first, and its operator or the object that it needs in a later one.",
  check: ({ comparisons = [] }) => comparisons.flatMap(faultsOf),
};

function isOfKind(manifest: Manifest, { resource, crd, objects }: FoundKind): boolean {
  const { plural, group } = splitResource(resource);
  const kind = crd?.kind ?? objects?.kind;
  const name = manifest.kind.toLowerCase();
  return (
    groupOf(manifest) === group &&
    (kind ? kind === manifest.kind : [`${name}s`, `${name}es`, name.replace(/y$/, "ies")].includes(plural))
  );
}

function faultsOf({ before, service, objects }: Comparison): Fault[] {
  const items = new Map(
    before.manifests.filter(isCustomResource).flatMap((manifest) => {
      const kind = before.kinds.find((found) => isOfKind(manifest, found));
      const metadata = { ...manifest.metadata, namespace: manifest.metadata.namespace ?? before.releaseNamespace };
      return kind
        ? [[manifest, toItem({ ...manifest, resource: kind.resource }, { ...manifest, metadata })] as const]
        : [];
    }),
  );
  const going = objects.flatMap((manifest) => items.get(manifest) ?? []);
  const needs = neededAmong(plannedKinds(before), [...items.values()], going);
  return objects.flatMap((at) => {
    const item = items.get(at);
    if (item && !mayBeFinalized(item.resource, before)) return [];
    const loss = service.find(({ resource, after }) => resource === item?.resource && !covers(after, item.namespace));
    const needed = item && needs.get(item);
    const other = loss
      ? `its operator, ${loss.operator.kind} ${loss.operator.name}`
      : needed && `${needed.kind} ${needed.name}, which it may need`;
    return other
      ? [{ message: `An upgrade removes ${at.kind} ${at.metadata.name} in the same step as ${other}`, at }]
      : [];
  });
}
