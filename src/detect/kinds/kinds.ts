import type { Switch } from "../../chart/crd-switches.ts";
import { unique } from "../../collections.ts";
import { domainOf } from "../../model/finalizer.ts";
import { splitResource } from "../../model/kube-object.ts";
import { allows, named } from "../../model/rbac.ts";
import type { FoundKind } from "../inventory.ts";
import { type Candidate, holdOn, holds, isNamesake } from "../operators/candidates.ts";
import type { Crd } from "./crds.ts";
import { crdResource, inGroup, type NamedCrds } from "./named-in-rules.ts";
import { homeGroupsOf, isAddOnTo, isOthersApi, onlyBundles, runsGroup } from "./own-groups.ts";

/** What the workloads' rights show about a kind whose CRD the chart ships. */
export type ShippedSign =
  "watched" | "read" | "unwatched" | "group-watched" | "shared-api" | "bundled" | "wildcard-only";

/** The same for a kind whose CRD it does not ship. A namesake's group is named after the project. */
export type UnshippedSign =
  | "unwatched"
  | "unclaimed"
  | "group-shipped"
  | "group-shipped-writes-status"
  | "namesake"
  | "add-on"
  | "others-named"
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

/** What a chart shows of whose its kinds are. */
export interface KindEvidence {
  crds: Crd[];
  candidates: Candidate[];
  named: NamedCrds;
}

/** Whose kind it is. Write access or a wildcard alone never makes it the chart's. */
export function ruleOnKind(resource: string, evidence: KindEvidence): KindRuling {
  const crd = evidence.crds.find((shipped) => shipped.resource === resource);
  return crd ? ruleOnShipped(crd, evidence) : ruleOnUnshipped(resource, evidence);
}

function ruleOnShipped({ resource, group, switchedOnBy }: Crd, evidence: KindEvidence): KindRuling {
  const { crds, candidates } = evidence;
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
  if (ofGroup.every((watcher) => isOthersApi(watcher, group))) return guess("foreign", "shared-api");
  const bundled = ofGroup.every((watcher) => isOthersApi(watcher, group) || onlyBundles(watcher, group, crds));
  if (bundled) return guess("foreign", "bundled");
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
function ruleOnUnshipped(resource: string, evidence: KindEvidence): KindRuling {
  const { group } = splitResource(resource);
  const written = evidence.named.written.includes(resource);
  const watchers = evidence.candidates.filter(
    ({ grants, calling }) =>
      calling !== "helper" &&
      holdOn(grants, resource) > holds.none &&
      (written || grants.some(({ apiGroups }) => apiGroups.includes(group))),
  );
  const rulings = watchers
    .filter((watcher) => !isOthersApi(watcher, group))
    .flatMap((watcher) => claimOf(watcher, resource, evidence) ?? []);
  const firmness = ({ role, unsure }: KindRuling): number => (role === "managed" ? 2 : 0) + (unsure ? 0 : 1);
  const reason: KindReason = { type: "unshipped", sign: watchers.length > 0 ? "unclaimed" : "unwatched" };
  return rulings.sort((a, b) => firmness(b) - firmness(a))[0] ?? { role: "foreign", reason };
}

function claimOf(watcher: Candidate, resource: string, evidence: KindEvidence): KindRuling | undefined {
  const { crds, named: namedCrds } = evidence;
  const { grants } = watcher;
  const { plural, group } = splitResource(resource);
  const guess = (role: KindRuling["role"], sign: UnshippedSign): KindRuling => ({
    role,
    unsure: true,
    reason: { type: "unshipped", sign },
  });
  const writes = (part: string): boolean => allows(named(grants), `${resource}/${part}`, "update", "patch");
  const reports = writes("status");
  const hold = holdOn(grants, resource);
  const namesake = isNamesake(watcher, group);
  const homes = homeGroupsOf(watcher, crds);
  const kindred = homes.some((home) => domainOf(home) === domainOf(group));
  const addOn = isAddOnTo(watcher, group);

  // Only whoever installs or migrates a CRD has reason to write it. An operator may also install what it merely uses.
  const installsOwn = namesake || hold >= holds.reports || kindred || homes.length === 0;
  if (namedCrds.written.includes(resource) && (addOn ? hold === holds.reconciles : installsOwn))
    return { role: "managed", reason: { type: "installs-crd" } };

  // An operator whose CRDs are in the chart has little reason to leave one out, so such a kind is more often a sibling's.
  const shipped = unique(
    crds.filter((crd) => holdOn(grants, crd.resource) > holds.none).map((crd) => crd.group),
  ).filter((other) => !isOthersApi(watcher, other) && !onlyBundles(watcher, other, crds));
  if (shipped.includes(group))
    return reports ? guess("managed", "group-shipped-writes-status") : guess("foreign", "group-shipped");
  if (shipped.length > 0) return namesake && (reports || plural === "*") ? guess("foreign", "namesake") : undefined;

  if (!namesake) {
    // Generated roles let an operator write the status and finalizers of all that it makes, whoever's kind that is.
    const settled = !kindred && homes.some((home) => runsGroup(watcher, home));
    if (!reports || hold < holds.reconciles || settled) return undefined;
    return writes("finalizers") ? guess("managed", "writes-finalizers") : guess("foreign", "writes-status");
  }
  if (addOn) return guess("foreign", "add-on");
  if (reports) return { role: "managed", reason: { type: "writes-status" } };
  if (hold < holds.updates && plural !== "*" && inGroup(namedCrds.written, group).length > 0)
    return guess("foreign", "others-named");
  const byWildcard = plural === "*" || namedCrds.read.includes(resource);
  const writesAll = byWildcard && allows(grants, `*.${group}`, "update", "patch");
  const ownsGroup =
    runsGroup(watcher, group) ||
    (writesAll && (watcher.calling === "controller" || allows(grants, crdResource, "create")));
  return guess(ownsGroup ? "managed" : "foreign", "namesake");
}
