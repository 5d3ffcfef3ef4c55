import type { Choices } from "../../chart/choices.ts";
import { unique } from "../../collections.ts";
import { splitResource } from "../../model/kube-object.ts";
import { groupOf, type Manifest } from "../../model/manifest.ts";
import { catalogChains } from "../catalog.ts";
import { isBuiltInGroup, isSomeoneElses } from "../kinds/api-groups.ts";
import { type Crd, goesWithRelease } from "../kinds/crds.ts";
import { type KindRuling, kindsNamedIn } from "../kinds/kinds.ts";
import { type Candidate, isWorkload } from "../operators/candidates.ts";
import { mayHideOperator } from "./hidden-operator.ts";
import { type GroupKind, resourceOf, soundsClusterScoped } from "./plurals.ts";

/** What is known of a chart in which no operator was found. */
export interface ChartPart {
  manifests: Manifest[];
  candidates: Candidate[];
  shipped: Crd[];
  live: Crd[];
  /** The kinds that its templates spell out. */
  written: GroupKind[];
  choices: Choices;
  /** What the workloads' rights showed. */
  rulings: ReadonlyMap<string, KindRuling>;
  catalog: boolean;
}

/** The kinds to guard whose operator is another release: those of the chart's objects, and of the CRDs that go. */
export function externalKinds(part: ChartPart): Map<string, KindRuling> {
  const { shipped, choices, rulings } = part;
  const added = choices.kinds?.add ?? [];
  const chains = part.catalog ? catalogChains() : [];
  const own = ownKinds(part, chains.flat());
  const found = new Map<string, KindRuling>();
  const add = (resource: string, ruling: Omit<KindRuling, "role">): void => {
    const { unsure, reason } = rulings.get(resource) ?? {};
    // A workload of the chart may be its operator after all.
    const contested = unsure && !(reason?.type === "shipped" && reason.sign === "unwatched");
    if (found.has(resource) || contested || choices.carriers?.some((carrier) => carrier.resource === resource)) return;
    found.set(resource, { role: "foreign", ...ruling, external: true });
  };
  const isExcluded = (resource: string): boolean => choices.kinds?.exclude?.includes(resource) === true;
  const going = shipped.filter(({ goes }) => goes);
  // An application often brings a ServiceMonitor or a Certificate, and needs no guard for that.
  const leading = part.manifests.some(isWorkload)
    ? own.filter(({ group, rendered }) => rendered && !isSomeoneElses(group, ""))
    : own;
  const groups = [...added, ...[...going, ...leading].map(({ resource }) => resource)]
    .filter((resource) => !isExcluded(resource))
    .map((resource) => splitResource(resource).group);
  if (added.length === 0 && mayHideOperator(part, groups)) return found;

  for (const { resource, group, guessed, clusterScoped } of own)
    if (groups.includes(group)) add(resource, { reason: { type: "own-objects", guessed }, clusterScoped });
  for (const { resource, group, goes, switchedOnBy } of shipped)
    if (goes || groups.includes(group)) add(resource, { reason: { type: "shipped", sign: "unwatched", switchedOnBy } });
  for (const resource of added)
    found.set(resource, { ...found.get(resource), role: "managed", reason: { type: "added" }, external: true });
  // What goes before a kind needs it, so such an object of someone else's has to be seen.
  for (const chain of chains) {
    const last = chain.findLast((resource) => found.has(resource));
    for (const resource of last ? chain.slice(0, chain.indexOf(last)) : [])
      if (groups.includes(splitResource(resource).group))
        add(resource, { reason: { type: "needs", kind: last ?? "" } });
  }
  for (const [resource, ruling] of found)
    if (isExcluded(resource))
      found.set(resource, { ...ruling, role: "foreign", excluded: true, reason: { type: "excluded" } });
  return groups.length > 0 ? found : new Map();
}

interface OwnKind extends GroupKind {
  resource: string;
  guessed: boolean;
  clusterScoped: boolean;
  /** With the values that were given. */
  rendered: boolean;
}

function ownKinds(part: ChartPart, catalogued: string[]): OwnKind[] {
  const { manifests, candidates, choices } = part;
  const crds = [...part.live, ...part.shipped];
  const known = unique([
    ...(choices.kinds?.add ?? []),
    ...(choices.kinds?.exclude ?? []),
    ...(choices.order?.flat() ?? []),
    ...(choices.carriers ?? []).map(({ resource }) => resource),
    ...kindsNamedIn(candidates.flatMap(({ grants }) => grants)),
    ...catalogued,
  ]);
  const all = manifests.map((manifest) => ({ group: groupOf(manifest), kind: manifest.kind, manifest }));
  const isLike = (one: GroupKind, other: GroupKind): boolean => one.group === other.group && one.kind === other.kind;
  const rendered = all.filter(({ manifest }) => goesWithRelease(manifest));
  const unrendered = part.written.filter((kind) => !all.some((other) => isLike(kind, other)));
  return [...rendered, ...unrendered]
    .filter(({ group }) => !isBuiltInGroup(group) && group !== "operators.coreos.com")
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
