import type { FoundKind } from "../../../../detect/inventory.ts";
import { covers } from "../../../../detect/upgrade/losses.ts";
import { displayName, nameOf, splitResource } from "../../../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../../../model/manifest.ts";
import type { Comparison } from "../../previous.ts";
import type { Fault, LintRule } from "../../rule.ts";

export const upgradeStrandsResource: LintRule = {
  id: "upgrade-strands-resource",
  severity: "error",
  summary:
    "With `--against`. This version removes one of the release's custom resources together with its operator, or with the objects of a kind that has to outlast it. Helm deletes them all at once, so its finalizer never runs.",
  remedy: "Take two releases: remove the custom resource in the first, and what finalizes it in a later one.",
  check: ({ comparisons = [] }) =>
    comparisons.flatMap((comparison) => comparison.objects.flatMap((object) => faultOf(object, comparison) ?? [])),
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

function faultOf(at: Manifest, { before, service, objects }: Comparison): Fault | undefined {
  const kind = before.kinds.find((found) => isOfKind(at, found));
  const namespace = at.metadata.namespace ?? before.releaseNamespace;
  const loss = service.find(({ resource, after }) => resource === kind?.resource && !covers(after, namespace));
  const later = before.kinds.filter(({ resource }) =>
    kind?.edges.some(({ to, reason }) => to === resource && reason.type !== "name"),
  );
  const needed = later
    .map((found) => before.manifests.filter((manifest) => isOfKind(manifest, found)))
    .find((all) => all.length > 0 && all.every((manifest) => objects.includes(manifest)))?.[0];
  const other = loss
    ? `its operator, ${loss.operator.kind} ${loss.operator.name}`
    : needed && `${displayName(nameOf(needed))}, which has to outlast it`;
  return other
    ? { message: `An upgrade removes ${displayName(nameOf(at))} in the same step as ${other}`, at }
    : undefined;
}
