import { splitResource } from "../../model/kube-object.ts";
import { catalogChains } from "../catalog.ts";
import { isSomeoneElses, liesInSharedDomain } from "../kinds/api-groups.ts";
import type { KindRuling } from "../kinds/kinds.ts";
import { isWorkload } from "../operators/candidates.ts";
import type { ChartPart, Findings } from "./chart-part.ts";
import { mayHideOperator } from "./hidden-operator.ts";
import { ownKinds } from "./own-kinds.ts";
import type { GroupKind } from "./plurals.ts";

/** The kinds to guard whose operator is another release: those of the chart's objects, and of the CRDs that go. */
export function externalKinds(part: ChartPart, written: GroupKind[]): Map<string, KindRuling> {
  const { shipped, choices, byRights } = part;
  const added = choices.kinds?.add ?? [];
  const chains = part.catalog ? catalogChains() : [];
  const own = ownKinds(part, written);
  const found = new Map<string, KindRuling>();
  const add = (resource: string, ruling: Omit<KindRuling, "role">): void => {
    const { unsure, reason } = byRights.get(resource) ?? {};
    // A workload of the chart may be its operator after all.
    const contested = unsure && !(reason?.type === "shipped" && reason.sign === "unwatched");
    if (found.has(resource) || contested || choices.carriers?.some((carrier) => carrier.resource === resource)) return;
    found.set(resource, { role: "foreign", ...ruling, external: true });
  };
  const isExcluded = (resource: string): boolean => choices.kinds?.exclude?.includes(resource) === true;
  const going = shipped.filter(({ goes }) => goes);
  // An application often brings a ServiceMonitor or a Certificate, and needs no guard for that.
  const leading = part.manifests.some(isWorkload)
    ? own.filter(({ group, rendered }) => rendered && !isSomeoneElses(group, "") && !liesInSharedDomain(group))
    : own;
  const groups = [...added, ...[...going, ...leading].map(({ resource }) => resource)]
    .filter((resource) => !isExcluded(resource))
    .map((resource) => splitResource(resource).group);
  if (added.length === 0 && mayHideOperator(part, written, groups)) return found;

  for (const { resource, group, guessed, kind, clusterScoped } of own)
    if (groups.includes(group))
      add(resource, { reason: { type: "own-objects", guessed }, objects: { kind, clusterScoped } });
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

/** The external kinds of the guards that this one replaces, unless an operator here manages them. */
export function inheritedKinds(part: ChartPart, found: Findings["rulings"]): [string, KindRuling][] {
  const open = (part.choices.external ?? []).filter((resource) => {
    const { role, external, reason } = found.get(resource) ?? {};
    return role !== "managed" && !external && reason?.type !== "excluded";
  });
  const own = open.length > 0 ? ownKinds(part, []) : [];
  return open.map((resource) => [
    resource,
    {
      role: "foreign",
      external: true,
      objects: own.find((one) => one.resource === resource),
      reason: { type: "inherited" },
    },
  ]);
}
