import { groupBy } from "../../collections.ts";
import { domainOf } from "../../model/finalizer.ts";
import { splitResource } from "../../model/kube-object.ts";
import { allows, named } from "../../model/rbac.ts";
import { bearsLabel, type Candidate, holdOn, holds, isNamesake, isTelling } from "../operators/candidates.ts";
import { isProjectOf, isSomeoneElses, liesInSharedDomain } from "./api-groups.ts";
import type { Crd } from "./crds.ts";
import { kindsNamedIn } from "./named-in-rules.ts";

/** What a workload's rules name of one API group. */
interface GroupRights {
  /** The firmest on any of its kinds. */
  hold: number;
  /** They name a status or finalizers, which a wildcard would give by the way. */
  runs: boolean;
}

// A workload is asked about its groups once for each kind.
const knownRights = new WeakMap<Candidate, Map<string, GroupRights>>();

function rightsByGroup(candidate: Candidate): Map<string, GroupRights> {
  const known = knownRights.get(candidate);
  if (known) return known;
  const { grants } = candidate;
  const spelt = named(grants);
  const rights = new Map<string, GroupRights>();
  for (const [group, kinds] of groupBy(kindsNamedIn(grants), (kind) => splitResource(kind).group))
    rights.set(group, {
      hold: Math.max(...kinds.map((kind) => holdOn(grants, kind))),
      runs: kinds.some((kind) =>
        ["/status", "/finalizers"].some((part) => allows(spelt, kind + part, "update", "patch")),
      ),
    });
  knownRights.set(candidate, rights);
  return rights;
}

/** Whether its rules name the status or the finalizers of one of the group's kinds. */
export function runsGroup(candidate: Candidate, group: string): boolean {
  return rightsByGroup(candidate).get(group)?.runs === true;
}

/** `trust` for `trust.cert-manager.io` below `cert-manager.io`. */
function labelsBelow(group: string, parent: string): string[] {
  return group.endsWith(`.${parent}`) ? group.slice(0, -parent.length - 1).split(".") : [];
}

/** A shared API that is not the workload's own. Below a well-known project's group, a name or a status tells. */
export function isOthersApi(candidate: Candidate, group: string): boolean {
  if (isProjectOf(group, candidate.identity)) return false;
  if (isSomeoneElses(group, candidate.identity)) return true;
  if (!liesInSharedDomain(group)) return false;
  return !runsGroup(candidate, group) && !bearsLabel(candidate, group.split(".").slice(0, -2));
}

/**
 * Whether the workload writes a group below this one, and is named after what that adds to the name. It then has the
 * name of the project above in its own too, and is still another project.
 */
export function isAddOnTo(candidate: Candidate, group: string): boolean {
  if (isProjectOf(group, candidate.identity)) return false;
  return [...rightsByGroup(candidate)].some(
    ([other, { hold }]) => hold >= holds.reports && bearsLabel(candidate, labelsBelow(other, group).filter(isTelling)),
  );
}

/** The groups that are plainly the workload's: it writes one that has its name, or the status of one that is shipped. */
export function homeGroupsOf(candidate: Candidate, crds: Crd[]): string[] {
  return [...rightsByGroup(candidate)]
    .filter(([group, { hold, runs }]) => {
      if (hold === holds.none || isOthersApi(candidate, group)) return false;
      const namesake = isNamesake(candidate, group);
      return crds.some((crd) => crd.group === group) ? runs || namesake : namesake && hold >= holds.updates;
    })
    .map(([group]) => group);
}

/** Whether the chart ships a group's CRDs only because this workload, which has its own kinds elsewhere, uses them. */
export function onlyBundles(candidate: Candidate, group: string, crds: Crd[]): boolean {
  if (runsGroup(candidate, group) || isProjectOf(group, candidate.identity)) return false;
  const ofGroup = crds.filter((crd) => crd.group === group);
  const hold = Math.max(...ofGroup.map(({ resource }) => holdOn(candidate.grants, resource)));
  if (hold >= holds.reports) return false;
  const namesake = isNamesake(candidate, group) || bearsLabel(candidate, group.split(".").filter(isTelling));
  if (namesake && !isAddOnTo(candidate, group)) return false;
  const homes = homeGroupsOf(candidate, crds).filter((home) => home !== group);
  const onlyReads = hold < holds.updates;
  // It may not write that status, so another controller does.
  const reportedElsewhere = ofGroup.some(({ hasStatus }) => hasStatus);
  // One project often has several groups in its domain, so there it takes both signs.
  const kindred = !namesake && homes.some((home) => domainOf(home) === domainOf(group));
  return homes.length > 0 && (kindred ? onlyReads && reportedElsewhere : onlyReads || reportedElsewhere);
}
