import type { Choices } from "../chart/choices.ts";
import { unique } from "../collections.ts";
import { isGuardObject } from "../guard/names.ts";
import { splitResource } from "../model/kube-object.ts";
import type { Manifest } from "../model/manifest.ts";
import { subscribedOperators } from "../olm/subscribed-operators.ts";
import { type CatalogEntry, entriesFor } from "./catalog.ts";
import type { FoundKind, FoundOperator, Inventory } from "./inventory.ts";
import { carriersBy, mergeCarriers } from "./kinds/carriers.ts";
import { type Crd, crdsIn } from "./kinds/crds.ts";
import { type KindRuling, kindsNamedIn, ruleOnKind } from "./kinds/kinds.ts";
import { type Candidate, candidatesIn, holdOn, holds } from "./operators/candidates.ts";
import { chooseOperators, describeOperator } from "./operators/operators.ts";
import { allows, named } from "./operators/rbac.ts";
import { edgesAmong } from "./order/kind-order.ts";

export interface AnalysisOptions {
  releaseNamespace: string;
  choices?: Choices;
  catalog?: boolean;
  /** CRDs that the chart ships with other values. */
  switchedOff?: Crd[];
  /** CRDs of a cluster. They say which kinds exist and what they look like, but not whose they are. */
  live?: Crd[];
}

export function analyse(
  rendered: Manifest[],
  { releaseNamespace, choices = {}, catalog = true, switchedOff = [], live = [] }: AnalysisOptions,
): Inventory {
  const manifests = rendered.filter((manifest) => !isGuardObject(manifest));
  const shipped = [...crdsIn(manifests), ...switchedOff];
  const candidates = candidatesIn(manifests, releaseNamespace);
  const rulings = ruleOnAll(shipped, live, candidates);
  const managedNow = (): string[] =>
    [...rulings].filter(([, { role }]) => role === "managed").map(([resource]) => resource);
  const entries = catalog ? entriesFor(managedNow()) : [];
  overrule(rulings, entries, choices);

  const managed = managedNow();
  const workloads = chooseOperators(candidates, managed, choices).map((candidate, index) =>
    describeOperator(candidate, index, managed, releaseNamespace),
  );
  const operators = [...workloads, ...subscribedOperators(manifests, releaseNamespace)];
  const crdOf = (resource: string): Crd | undefined => [...shipped, ...live].find((crd) => crd.resource === resource);
  const resources = [...rulings.keys()].sort();
  const edges = edgesAmong(
    resources,
    managed.flatMap((resource) => crdOf(resource) ?? []),
    choices.order ?? [],
    entries,
  );
  const kinds = resources.map((resource): FoundKind => {
    const { reason, ...ruling } = rulings.get(resource) as KindRuling;
    const servers = operators.filter(({ grants }) => holdOn(grants, resource) > holds.none);
    const subscribed = operators.filter(({ kind }) => kind === "Subscription");
    return {
      resource,
      ...ruling,
      operators: ([servers, subscribed].find(({ length }) => length > 0) ?? operators).map(({ id }) => id),
      edges: edges.filter(({ from }) => from === resource),
      reasons: [reason],
      crd: crdOf(resource),
    };
  });
  const carriers = mergeCarriers([
    ...(choices.carriers ?? []),
    ...entries.flatMap((entry) => entry.carriers ?? []),
    ...carriersBy(operators.flatMap(({ grants }) => grants)),
  ]);
  return {
    releaseNamespace,
    manifests,
    operators,
    kinds,
    carriers,
    ownHook: entries.find(({ ownHook }) => ownHook)?.ownHook,
    holdsData: entries.find(({ destroys }) => destroys)?.destroys ?? dataHeldBy(operators),
  };
}

function ruleOnAll(shipped: Crd[], live: Crd[], candidates: Candidate[]): Map<string, KindRuling> {
  const inGroup = (crds: Crd[], wildcard: string): Crd[] => crds.filter(({ group }) => `*.${group}` === wildcard);
  const rulings = new Map<string, KindRuling>();
  const mentioned = kindsNamedIn(candidates.flatMap(({ grants }) => grants)).filter(
    (resource) => inGroup(shipped, resource).length === 0,
  );
  for (const resource of unique([...shipped.map((crd) => crd.resource), ...mentioned]))
    rulings.set(resource, ruleOnKind(resource, shipped, candidates));
  for (const [wildcard, ruling] of [...rulings]) {
    if (ruling.role !== "managed") continue;
    for (const { resource } of inGroup(live, wildcard))
      if (!rulings.has(resource) || rulings.get(resource)?.unsure)
        rulings.set(resource, {
          role: "managed",
          reason: "its group is named after this project, and the cluster has its CRD",
        });
  }
  return rulings;
}

function overrule(rulings: Map<string, KindRuling>, entries: CatalogEntry[], { kinds }: Choices): void {
  for (const { project, installs = [] } of entries) {
    for (const resource of installs) {
      rulings.set(resource, { role: "managed", reason: `the catalog says that ${project} installs its CRD` });
      rulings.delete(`*.${splitResource(resource).group}`);
    }
  }
  for (const resource of kinds?.add ?? [])
    rulings.set(resource, { role: "managed", reason: "the configuration adds it" });
  for (const resource of kinds?.exclude ?? []) {
    const before = rulings.get(resource);
    // What would have been deleted is still looked at, since it can block.
    rulings.set(resource, {
      role: "foreign",
      excluded: before?.role === "managed" || before?.unsure,
      reason: "the configuration excludes it",
    });
  }
}

export function dataHeldBy(operators: Pick<FoundOperator, "name" | "grants">[]): string | undefined {
  for (const { name, grants } of operators) {
    const store = ["persistentvolumeclaims", "statefulsets.apps"].find((resource) =>
      allows(named(grants), resource, "create", "delete"),
    );
    if (store) return `${name} may create or delete ${splitResource(store).plural}`;
  }
  return undefined;
}
