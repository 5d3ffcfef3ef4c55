import { unique } from "../../../collections.ts";
import { isBuiltInGroup } from "../../../detect/kinds/api-groups.ts";
import { crdsIn } from "../../../detect/kinds/crds.ts";
import { isWorkload } from "../../../detect/operators/candidates.ts";
import { linksOf } from "../../../drain/decide/links.ts";
import { plannedEdges } from "../../../drain/decide/schedule.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { isKind, listOf, type Manifest } from "../../../model/manifest.ts";
import { type Edge, orderOf, ranks, stepsOf } from "../../../model/order/order.ts";
import { fullNameOf } from "../../../model/plan.ts";
import { allows, type Grant, normalRule, type PolicyRule, rbacGroup } from "../../../model/rbac.ts";
import { deletedCrds, deletedNamespaces } from "../../../model/record.ts";
import { kindsServedBy, type Member } from "./member.ts";

/**
 * Applications before their operator, and that before the release of its CRDs. `learnt` is what live objects have
 * shown. Releases that nothing orders stay as they were given.
 */
export function inUninstallOrder(members: Member[], learnt: Edge[] = []): Member[] {
  const byKey = new Map(members.map((member) => [fullNameOf(member.target.release), member]));
  const pairs = [...byKey].flatMap(([to, later]) => {
    const rankBefore = whatGoesBefore(later);
    return [...byKey].flatMap(([from, earlier]) => {
      const rank = from === to ? undefined : rankBefore(earlier);
      return rank === undefined ? [] : [{ from, to, rank }];
    });
  });
  const order = orderOf([...learnt, ...pairs, ...edgesOfObjects(byKey)]);
  return stepsOf([...byKey.keys()], order).flatMap((step) => step.flatMap((key) => byKey.get(key) ?? []));
}

/** Tells how good the evidence is that another release needs this one. */
function whatGoesBefore(later: Member): (earlier: Member) => number | undefined {
  const served = kindsServedBy(later);
  const shipped = crdsIn(later.target.manifests);
  const going = deletedCrds(later.engine.plan.record);
  const namespaces = deletedNamespaces(later.engine.plan.record);
  const carriers = later.engine.plan.carriers.map(({ resource }) => resource);
  const grants = namedRightsOf(later);
  return (earlier) => {
    const { target, objects, engine } = earlier;
    const holds = (test: (resource: string) => boolean): boolean => objects.some(({ resource }) => test(resource));
    const places = [target.release, target.stored, ...objects, ...engine.plan.operators].map(
      (one) => one?.namespace ?? "",
    );
    if (places.some((place) => namespaces.includes(place))) return ranks.declared;
    if (kindsServedBy(earlier).some((resource) => going.includes(resource))) return ranks.declared;
    if (holds((resource) => served.includes(resource) || going.includes(resource))) return ranks.certain;
    // Without its CRDs a chart's operator is harder to tell, and its rules have to do.
    const own = namedRightsOf(earlier);
    const defined = shipped.filter(({ resource }) => !served.includes(resource));
    if (defined.some(({ resource }) => allows(own, resource, "update", "patch"))) return ranks.schema;
    if (holds((resource) => allows(grants, resource, "update", "patch"))) return ranks.likely;
    return holds((resource) => carriers.includes(resource)) ? ranks.label : undefined;
  };
}

/** The rules of a release with a workload that name a custom API group. */
function namedRightsOf({ target: { manifests } }: Member): Grant[] {
  if (!manifests.some(isWorkload)) return [];
  return manifests
    .filter((manifest) => isKind(manifest, rbacGroup, "Role", "ClusterRole"))
    .flatMap((role: Manifest & { rules?: PolicyRule[] }) => listOf(role.rules).map(normalRule))
    .map((grant) => ({ ...grant, apiGroups: grant.apiGroups.filter((group) => !isBuiltInGroup(group)) }));
}

/** A release of topics goes before that of their broker. */
function edgesOfObjects(members: Map<string, Member>): Edge[] {
  const holders = new Map(
    [...members].flatMap(([key, { objects }]) =>
      objects.flatMap((item) => (isBuiltInGroup(splitResource(item.resource).group) ? [] : [[item, key] as const])),
    ),
  );
  const edge = (from: string | undefined, to: string | undefined, rank: number): Edge[] =>
    from && to && from !== to ? [{ from, to, rank }] : [];
  const holding = (wanted: string): string[] =>
    unique([...holders].flatMap(([{ resource }, key]) => (resource === wanted ? key : [])));
  return [
    ...linksOf([...holders.keys()]).flatMap(({ from, to, rank }) =>
      to.flatMap((target) => edge(holders.get(from), holders.get(target), Math.max(rank, ranks.schema))),
    ),
    ...[...members.values()]
      .flatMap(({ engine }) => plannedEdges(engine.plan))
      .flatMap(({ from, to }) =>
        holding(from).flatMap((one) => holding(to).flatMap((other) => edge(one, other, ranks.label))),
      ),
  ];
}
