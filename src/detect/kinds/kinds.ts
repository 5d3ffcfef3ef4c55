import type { Switch } from "../../chart/crd-switches.ts";
import { unique } from "../../collections.ts";
import { splitResource } from "../../model/kube-object.ts";
import { allows, type Grant, named } from "../../model/rbac.ts";
import type { FoundKind } from "../inventory.ts";
import { type Candidate, holdOn, holds, isNamesake } from "../operators/candidates.ts";
import { isBuiltInGroup, isSomeoneElses } from "./api-groups.ts";
import type { Crd } from "./crds.ts";

/** What the workloads' rights show about a kind whose CRD the chart ships. */
export type ShippedSign = "watched" | "read" | "unwatched" | "group-watched" | "shared-api" | "wildcard-only";

/** The same for a kind whose CRD it does not ship. A namesake's group is named after the project. */
export type UnshippedSign =
  | "unwatched"
  | "unclaimed"
  | "group-shipped"
  | "group-shipped-writes-status"
  | "namesake"
  | "writes-status"
  | "writes-finalizers";

export type KindReason =
  | { type: "shipped"; sign: ShippedSign; switchedOnBy?: Switch }
  | { type: "unshipped"; sign: UnshippedSign }
  | { type: "catalog"; project: string }
  | { type: "own-objects"; guessed: boolean }
  | { type: "needs"; kind: string }
  | { type: "installs-crd" | "writes-status" | "live-crd" | "added" | "excluded" | "inherited" };

export type KindRuling = Pick<FoundKind, "role" | "unsure" | "excluded" | "external" | "objects" | "reason">;

const crdResource = "customresourcedefinitions.apiextensions.k8s.io";

/** Every custom kind that these rules name. A wildcard on a group gives `*.group`. */
export function kindsNamedIn(grants: Grant[]): string[] {
  const resources = grants.flatMap(({ apiGroups, resources }) =>
    apiGroups
      .filter((group) => !isBuiltInGroup(group))
      .flatMap((group) => resources.map((resource) => `${resource.split("/")[0]}.${group}`)),
  );
  return unique(resources).filter((resource) => /^(\*|[a-z0-9-]+)(\.[a-z0-9-]+)+$/.test(resource));
}

/** Whose kind it is. Write access or a wildcard alone never makes it the chart's. */
export function ruleOnKind(resource: string, crds: Crd[], candidates: Candidate[]): KindRuling {
  const crd = crds.find((shipped) => shipped.resource === resource);
  return crd ? ruleOnShipped(crd, crds, candidates) : ruleOnUnshipped(resource, crds, candidates);
}

function ruleOnShipped({ resource, group, switchedOnBy }: Crd, crds: Crd[], candidates: Candidate[]): KindRuling {
  const shipped = (sign: ShippedSign): KindReason => ({ type: "shipped", sign, switchedOnBy });
  const watchersOf = (kind: string): Candidate[] =>
    candidates.filter(({ grants }) => holdOn(grants, kind) > holds.none);
  const watchers = watchersOf(resource);
  const ofGroup = unique(crds.filter((crd) => crd.group === group).flatMap((crd) => watchersOf(crd.resource)));
  const guess = (role: KindRuling["role"], sign: ShippedSign): KindRuling => ({
    role,
    unsure: true,
    reason: shipped(sign),
  });
  if (ofGroup.length === 0) return guess("foreign", "unwatched");
  if (ofGroup.every(({ identity }) => isSomeoneElses(group, identity))) return guess("foreign", "shared-api");
  if (watchers.length === 0) {
    const read = ofGroup.some(({ grants }) => allows(grants, resource, "get"));
    return read ? { role: "managed", reason: shipped("read") } : guess("managed", "group-watched");
  }
  // A workload that may do anything would otherwise claim every CRD that the chart bundles.
  const claims = (candidate: Candidate, wanted: string): boolean =>
    isNamesake(candidate, wanted) || candidate.grants.some(({ apiGroups }) => apiGroups.includes(wanted));
  if (watchers.every((watcher) => !claims(watcher, group) && crds.some((other) => claims(watcher, other.group)))) {
    return guess("foreign", "wildcard-only");
  }
  return { role: "managed", reason: shipped("watched") };
}

/** Its CRD is installed at run time, or by another chart: a sibling of this one, or another project's. */
function ruleOnUnshipped(resource: string, crds: Crd[], candidates: Candidate[]): KindRuling {
  const { group } = splitResource(resource);
  const watchers = candidates.filter(
    ({ grants, calling }) =>
      calling !== "helper" &&
      holdOn(grants, resource) > holds.none &&
      grants.some(({ apiGroups }) => apiGroups.includes(group)),
  );
  const rulings = watchers
    .filter(({ identity }) => !isSomeoneElses(group, identity))
    .flatMap((watcher) => claimOf(watcher, resource, crds) ?? []);
  const firmness = ({ role, unsure }: KindRuling): number => (role === "managed" ? 2 : 0) + (unsure ? 0 : 1);
  const reason: KindReason = { type: "unshipped", sign: watchers.length > 0 ? "unclaimed" : "unwatched" };
  return rulings.sort((a, b) => firmness(b) - firmness(a))[0] ?? { role: "foreign", reason };
}

function claimOf(watcher: Candidate, resource: string, crds: Crd[]): KindRuling | undefined {
  const { grants } = watcher;
  const { plural, group } = splitResource(resource);
  const guess = (role: KindRuling["role"], sign: UnshippedSign): KindRuling => ({
    role,
    unsure: true,
    reason: { type: "unshipped", sign },
  });
  const writes = (kind: string, part: string): boolean => allows(named(grants), `${kind}/${part}`, "update", "patch");
  const reports = writes(resource, "status");
  const namesake = isNamesake(watcher, group);
  const shipped = crds.filter(
    (crd) => holdOn(grants, crd.resource) > holds.none && !isSomeoneElses(crd.group, watcher.identity),
  );

  // An operator whose CRDs are in the chart has little reason to leave one out, so such a kind is more often a sibling's.
  if (shipped.some((crd) => crd.group === group))
    return reports ? guess("managed", "group-shipped-writes-status") : guess("foreign", "group-shipped");
  if (shipped.length > 0) return namesake && (reports || plural === "*") ? guess("foreign", "namesake") : undefined;

  if (!namesake) {
    if (!reports || holdOn(grants, resource) < holds.reconciles) return undefined;
    return writes(resource, "finalizers") ? guess("managed", "writes-finalizers") : guess("foreign", "writes-status");
  }
  if (
    grants.some(
      ({ resources, resourceNames }) =>
        resources.includes("customresourcedefinitions") && resourceNames.includes(resource),
    )
  ) {
    return { role: "managed", reason: { type: "installs-crd" } };
  }
  if (reports) return { role: "managed", reason: { type: "writes-status" } };
  const runsGroup = kindsNamedIn(grants).some(
    (kind) => splitResource(kind).group === group && (writes(kind, "status") || writes(kind, "finalizers")),
  );
  const writesAll = plural === "*" && allows(grants, resource, "update", "patch");
  const ownsGroup =
    runsGroup || (writesAll && (watcher.calling === "controller" || allows(grants, crdResource, "create")));
  return guess(ownsGroup ? "managed" : "foreign", "namesake");
}
