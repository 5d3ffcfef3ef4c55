import { isUsedByHand } from "../../../diagnose/leftovers.ts";
import { domainOf } from "../../../model/finalizer.ts";
import { holderKindOf } from "../../../model/item.ts";
import { helmRelease, sameOwner } from "../../../model/owner.ts";
import type { ReleaseName } from "../../../model/plan.ts";
import { allowing, type Grant } from "../../../model/rbac.ts";
import { isAmong, isOwnCrd, type NamedObject } from "./named-objects.ts";
import type { Sighting } from "./sighting.ts";

/** What tells a run's objects from all others. */
export interface RunFacts {
  release: ReleaseName;
  named: NamedObject[];
  crds: string[];
  /** Those of the chart's workloads. */
  grants: Grant[];
  /** When its namespace was created. */
  since: number;
  /** Nobody has watched it since then. */
  killed?: boolean;
  /** The cluster just before, by UID. After a killed run, only what is older than `since`. */
  before: ReadonlyMap<string, Sighting>;
}

/** What the looks so far have shown. Objects go, and what they showed still holds. */
export interface Knowledge {
  /** The UIDs of what is the run's for certain. */
  certain: ReadonlySet<string>;
  /** Field managers that reconcile the run's objects. */
  operatorManagers: ReadonlySet<string>;
  /** Field managers that something outside the run uses too. Kubebuilder calls every operator `manager`. */
  sharedManagers: ReadonlySet<string>;
  /** Where others are at work: namespaces that came meanwhile, or in which they use the operator's field manager. */
  strangeNamespaces: ReadonlySet<string>;
}

export interface Attribution extends Knowledge {
  /** Also what only a field manager shows. A later look may find that manager shared, and take those back. */
  made: ReadonlySet<string>;
  /** The operator may have made these, and so may someone else. They are never deleted. */
  doubtful: Sighting[];
}

export function knowledgeBefore({ before }: RunFacts): Knowledge {
  const sharedManagers = new Set([...before.values()].flatMap(({ managers }) => managers));
  return { certain: new Set(), operatorManagers: new Set(), sharedManagers, strangeNamespaces: new Set() };
}

/** Being new is no evidence, since others may use the cluster meanwhile. An object is the run's only for a reason. */
export function attribute(seen: Sighting[], run: RunFacts, known: Knowledge): Attribution {
  const isFresh = ({ uid, created }: Sighting): boolean => created >= run.since && !run.before.has(uid);
  const fresh = seen.filter(isFresh);
  const certain = withAllTheyHold(fresh, run, known.certain, (one) => hasRunsMark(one, run));
  const ours = fresh.filter(({ uid }) => certain.has(uid));
  const others = seen.filter(({ uid }) => !certain.has(uid));
  const operatorManagers = new Set([...known.operatorManagers, ...reconcilersOf(ours, run)]);
  const couldHaveMade = (one: Sighting): boolean =>
    isFresh(one) && operatorManagers.has(one.creator ?? "") && may(run, one, "create");
  const outOfReach = others.filter((one) => !may(run, one, "create", "update", "patch"));
  const strangeNamespaces = new Set([
    ...known.strangeNamespaces,
    ...others.flatMap((one) =>
      holderKindOf(one) === "namespace" && isFresh(one) && !couldHaveMade(one) ? one.name : [],
    ),
    ...outOfReach.flatMap((one) => (one.managers.some((name) => operatorManagers.has(name)) && one.namespace) || []),
  ]);
  const isElsewhere = (one: Sighting): boolean =>
    isFresh(one) && [...strangeNamespaces].some((name) => one.namespace === name || mentions(one, name));
  const strange = new Set([...outOfReach, ...others.filter(isElsewhere)]);
  const sharedManagers = new Set([...known.sharedManagers, ...[...strange].flatMap(({ managers }) => managers)]);
  const suspects = others.filter((one) => couldHaveMade(one) && !strange.has(one) && !isSomeoneElses(one, run));
  const isProven = (one: Sighting): boolean => suspects.includes(one) && !sharedManagers.has(one.creator ?? "");
  const made = withAllTheyHold(fresh, run, certain, isProven);
  const byHookOrHand = fresh.filter((one) => namesRun(one, run) && !one.deployedBy && isUsedByHand(one.creator ?? ""));
  const doubtful = [...suspects, ...byHookOrHand].filter(({ uid }) => !made.has(uid));
  return { certain, made, operatorManagers, sharedManagers, strangeNamespaces, doubtful };
}

function may({ grants }: RunFacts, { resource, namespace }: Sighting, ...verbs: string[]): boolean {
  return allowing(grants, resource, ...verbs).some((grant) => !grant.namespace || grant.namespace === namespace);
}

/** The field managers that do an operator's work on these objects. */
function reconcilersOf(ours: Sighting[], run: RunFacts): string[] {
  // Helm and this program write the finalizers that a template or a sample spells out.
  const deployers = ours.filter((one) => isAmong(one, run.named)).map(({ creator }) => creator);
  return ours
    .flatMap((one) => [
      ...(may(run, one, "update", "patch") ? Object.values(one.setBy).flat() : []),
      ...(run.crds.includes(one.resource) ? one.statusWriters : []),
    ])
    .filter((manager) => !deployers.includes(manager));
}

function hasRunsMark(one: Sighting, run: RunFacts): boolean {
  const { namespace } = run.release;
  if (sameOwner(one.deployedBy, helmRelease(run.release))) return true;
  if (holderKindOf(one) === "namespace" && one.name === namespace) return true;
  // A chart's hook may install the CRDs with kubectl. Long after a killed run, that is more likely a person.
  if (isAmong(one, run.named) || isOwnCrd(one, run.crds))
    return run.killed ? !isAnothersWork(one, run) : one.deployedBy === undefined;
  return namesRun(one, run) && !isSomeoneElses(one, run);
}

function namesRun(one: Sighting, run: RunFacts): boolean {
  const { namespace } = run.release;
  if (one.pointsAt?.length) return one.pointsAt.every((place) => place === namespace);
  return mentions(one, namespace) && may(run, one, "create");
}

function mentions({ name, listed }: Sighting, namespace: string): boolean {
  const { labels, annotations } = listed.object.metadata;
  const words = [name, ...Object.values({ ...labels }), ...Object.values({ ...annotations })];
  return words.some((word) => word.includes(namespace));
}

function isAnothersWork({ deployedBy, creator = "" }: Sighting, { release }: RunFacts): boolean {
  return (deployedBy !== undefined && !sameOwner(deployedBy, helmRelease(release))) || isUsedByHand(creator);
}

/** What has an owner is the run's through that owner, or not at all. */
function isSomeoneElses(one: Sighting, run: RunFacts): boolean {
  return isAnothersWork(one, run) || one.ownerReferences.length > 0;
}

/** Those that are `marked`, and what lies in their namespaces, is owned by them alone, or is of their CRDs. */
function withAllTheyHold(
  fresh: Sighting[],
  run: RunFacts,
  earlier: ReadonlySet<string>,
  marked: (one: Sighting) => boolean,
): Set<string> {
  const made = new Set([...earlier, ...fresh.filter(marked).map(({ uid }) => uid)]);
  for (let size = -1; size < made.size; ) {
    size = made.size;
    const namesOf = (holder: string): string[] =>
      fresh.filter((one) => made.has(one.uid) && holderKindOf(one) === holder).map(({ name }) => name);
    const [namespaces, crds] = [namesOf("namespace"), namesOf("crd")];
    for (const one of fresh) {
      const owned = one.ownerReferences.length > 0 && one.ownerReferences.every(({ uid }) => made.has(uid));
      const ofOwnKind = crds.includes(one.resource) && !isAnothersWork(one, run);
      if (owned || ofOwnKind || namespaces.includes(one.namespace ?? "")) made.add(one.uid);
    }
  }
  return made;
}

/** One that some object had before the run is another operator's. */
export function isNewFinalizer(finalizer: string, { before }: RunFacts): boolean {
  return ![...before.values()].some(({ finalizers }) => finalizers.includes(finalizer));
}

/** The finalizers that the run's operator has put on an object that is not the run's. */
export function finalizersAdded(one: Sighting, run: RunFacts, known: Knowledge, prefixes: string[]): string[] {
  if (one.finalizers.length === 0 || !may(run, one, "update", "patch")) return [];
  const byManager = (finalizer: string): boolean =>
    (one.setBy[finalizer] ?? []).some(
      (manager) => known.operatorManagers.has(manager) && !known.sharedManagers.has(manager),
    );
  const byName = (finalizer: string): boolean =>
    run.crds.some((crd) => domainOf(crd) === domainOf(finalizer)) ||
    prefixes.some((start) => finalizer.startsWith(start));
  return one.finalizers.filter(
    (finalizer) => (byManager(finalizer) || byName(finalizer)) && isNewFinalizer(finalizer, run),
  );
}
