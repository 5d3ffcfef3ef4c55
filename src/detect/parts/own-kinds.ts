import { unique } from "../../collections.ts";
import { groupOf } from "../../model/manifest.ts";
import { catalogChains } from "../catalog.ts";
import { isBuiltInGroup } from "../kinds/api-groups.ts";
import { goesWithRelease } from "../kinds/crds.ts";
import { kindsNamedIn } from "../kinds/named-in-rules.ts";
import type { ChartPart } from "./chart-part.ts";
import { type GroupKind, resourceOf, soundsClusterScoped } from "./plurals.ts";

interface OwnKind extends GroupKind {
  resource: string;
  guessed: boolean;
  clusterScoped: boolean;
  /** With the values that were given. */
  rendered: boolean;
}

/** The custom kinds of the objects that Helm deletes, and those that are only `written` in a template. OLM has its own ways. */
export function ownKinds(part: ChartPart, written: GroupKind[]): OwnKind[] {
  const { manifests, candidates, choices } = part;
  const crds = [...part.live, ...part.shipped];
  const known = unique([
    ...(choices.kinds?.add ?? []),
    ...(choices.kinds?.exclude ?? []),
    ...(choices.order?.flat() ?? []),
    ...(choices.carriers ?? []).map(({ resource }) => resource),
    ...kindsNamedIn(candidates.flatMap(({ grants }) => grants)),
    ...(choices.external ?? []),
    ...(part.catalog ? catalogChains().flat() : []),
  ]);
  const all = manifests.map((manifest) => ({ group: groupOf(manifest), kind: manifest.kind, manifest }));
  const isLike = (one: GroupKind, other: GroupKind): boolean => one.group === other.group && one.kind === other.kind;
  const rendered = all.filter(({ manifest }) => goesWithRelease(manifest));
  const unrendered = written.filter((kind) => !all.some((other) => isLike(kind, other)));
  return [...rendered, ...unrendered]
    .filter(({ group }) => !isBuiltInGroup(group) && group !== "operators.coreos.com")
    .filter(({ group, kind }) => !(group === "olm.operatorframework.io" && kind === "ClusterExtension"))
    .map(({ group, kind }): OwnKind => {
      const crd = crds.find((other) => isLike(other, { group, kind }));
      return {
        group,
        kind,
        ...(crd ? { resource: crd.resource, guessed: false } : resourceOf({ group, kind }, known)),
        clusterScoped: crd ? !crd.namespaced : soundsClusterScoped(kind),
        rendered: !unrendered.some((other) => isLike(other, { group, kind })),
      };
    });
}
