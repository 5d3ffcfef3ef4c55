import type { Choices } from "../chart/choices.ts";
import { unique } from "../collections.ts";
import { splitResource } from "../model/kube-object.ts";
import type { Manifest } from "../model/manifest.ts";
import { type CatalogEntry, entriesFor, entriesOrdering } from "./catalog.ts";
import type { FoundKind, FoundOperator, Inventory } from "./inventory.ts";
import { carriersBy, mergeCarriers } from "./kinds/carriers.ts";
import { type Crd, crdsIn } from "./kinds/crds.ts";
import { type KindEvidence, type KindRuling, ruleOnKind } from "./kinds/kinds.ts";
import { crdsNamedIn, inGroup, kindsNamedIn } from "./kinds/named-in-rules.ts";
import { candidatesIn, holdOn, holds } from "./operators/candidates.ts";
import { chooseOperators, toFoundOperator } from "./operators/operators.ts";
import { withOrder } from "./order/carrier-order.ts";
import { edgesAmong } from "./order/kind-order.ts";
import type { ChartPart, Decided, Findings } from "./parts/chart-part.ts";
import { inheritedKinds } from "./parts/external-kinds.ts";
import { analysePart } from "./parts/partial-chart.ts";
import type { GroupKind } from "./parts/plurals.ts";
import type { DataSign } from "./scope/data-sign.ts";
import { dataSignIn } from "./scope/data-signs.ts";

export interface AnalysisOptions {
  releaseNamespace: string;
  choices?: Decided;
  catalog?: boolean;
  /** CRDs that the chart ships with other values. */
  switchedOff?: Crd[];
  /** CRDs of a cluster. They say which kinds exist and what they look like, but not whose they are. */
  live?: Crd[];
  /** The kinds that the chart's templates spell out. It is asked only of a chart without an operator. */
  written?: () => GroupKind[];
}

/** `fromPackages` are operators that the manifests have a package manager install. */
export function analyse(
  manifests: Manifest[],
  fromPackages: FoundOperator[],
  { releaseNamespace, choices = {}, catalog = true, switchedOff = [], live = [], written }: AnalysisOptions,
): Inventory {
  const shipped = [...crdsIn(manifests), ...switchedOff];
  const candidates = candidatesIn(manifests, releaseNamespace);
  const byRights = ruleOnAll({ crds: shipped, candidates, named: crdsNamedIn(manifests) }, live);
  const part: ChartPart = { manifests, releaseNamespace, candidates, shipped, live, choices, byRights, catalog };
  const usual = findOperators(part, fromPackages);
  const partial = usual.whole ? undefined : analysePart(part, written?.() ?? []);
  const { operators, carriers, entries, rulings: found } = partial ?? usual;
  const rulings = new Map([...found, ...inheritedKinds(part, found)]);
  const external = [...rulings].flatMap(([resource, ruling]) => (ruling.external ? resource : []));
  const crdOf = (resource: string): Crd | undefined => [...shipped, ...live].find((crd) => crd.resource === resource);
  const resources = [...rulings.keys()].sort();
  const edges = edgesAmong(resources, unique([...managedIn(rulings), ...external]), crdOf, choices.order ?? [], [
    ...entries,
    ...(catalog ? entriesOrdering(external) : []),
  ]);
  const kinds = resources.map((resource): FoundKind => {
    const ruling = rulings.get(resource) as KindRuling;
    const servers = operators.filter(({ grants }) => holdOn(grants, resource) > holds.none);
    return {
      resource,
      ...ruling,
      operators: ruling.external
        ? []
        : ([servers, fromPackages].find(({ length }) => length > 0) ?? operators).map(({ id }) => id),
      edges: edges.filter(({ from }) => from === resource),
      crd: crdOf(resource),
    };
  });
  let judged: { sign?: DataSign } | undefined;
  return {
    releaseNamespace,
    manifests,
    operators,
    kinds,
    carriers: withOrder(carriers, edges, entries),
    partial: partial !== undefined,
    ownHook: entries.find(({ ownHook }) => ownHook)?.ownHook,
    catalogued: entries,
    // Judged on demand, since that may read schemas which were left out for speed.
    get holdsData() {
      judged ??= { sign: dataSignIn(this) };
      return judged.sign;
    },
  };
}

function managedIn(rulings: Findings["rulings"]): string[] {
  return [...rulings].filter(([, { role }]) => role === "managed").map(([resource]) => resource);
}

/** The operators with kinds of their own. The chart is `whole` if it has one. */
function findOperators(
  { releaseNamespace, candidates, choices, byRights, catalog }: ChartPart,
  fromPackages: FoundOperator[],
): Findings & { whole: boolean } {
  const rulings = new Map(byRights);
  const entries = catalog ? entriesFor(managedIn(rulings)) : [];
  overrule(rulings, entries, choices);
  const managed = managedIn(rulings);
  const workloads = chooseOperators(candidates, managed, choices).map((candidate, index) =>
    toFoundOperator(candidate, index, managed, releaseNamespace),
  );
  const operators = [...workloads, ...fromPackages];
  const carriers = mergeCarriers([
    ...(choices.carriers ?? []),
    ...entries.flatMap((entry) => entry.carriers ?? []),
    ...carriersBy(operators.flatMap(({ grants }) => grants)),
  ]);
  // A workload that is only named for an operator does not get the kinds that a guard knew for another release's.
  const unclaimed = managed.some((resource) => !choices.external?.includes(resource));
  const whole = choices.hasOperator || operators.some(({ basis }) => basis.type !== "configuration" || unclaimed);
  return { rulings, entries, operators, carriers, whole };
}

function ruleOnAll(evidence: KindEvidence, live: Crd[]): Map<string, KindRuling> {
  const { crds, candidates, named } = evidence;
  const shipped = crds.map(({ resource }) => resource);
  const coveredBy = (resources: string[], wildcard: string): string[] =>
    wildcard.startsWith("*.") ? inGroup(resources, wildcard.slice(2)) : [];
  const rulings = new Map<string, KindRuling>();
  const mentioned = kindsNamedIn(candidates.flatMap(({ grants }) => grants));
  for (const resource of unique([...named.written, ...named.read])) {
    const ruling = ruleOnKind(resource, evidence);
    if (ruling.role === "managed") rulings.set(resource, ruling);
  }
  // The CRDs that a chart ships or installs say which kinds a wildcard stands for.
  const known = [...shipped, ...named.created.filter((resource) => rulings.has(resource))];
  for (const resource of unique([...shipped, ...mentioned.filter((one) => coveredBy(known, one).length === 0)]))
    rulings.set(resource, ruleOnKind(resource, evidence));
  const existing = live.map(({ resource }) => resource);
  for (const [wildcard, ruling] of [...rulings]) {
    if (ruling.role !== "managed") continue;
    for (const resource of coveredBy(existing, wildcard))
      if (!rulings.has(resource) || rulings.get(resource)?.unsure)
        rulings.set(resource, {
          role: "managed",
          reason: { type: "live-crd" },
        });
  }
  return rulings;
}

function overrule(rulings: Map<string, KindRuling>, entries: CatalogEntry[], { kinds }: Choices): void {
  for (const { project, installs = [] } of entries) {
    for (const resource of installs) {
      rulings.set(resource, { role: "managed", reason: { type: "catalog", project } });
      rulings.delete(`*.${splitResource(resource).group}`);
    }
  }
  for (const resource of kinds?.add ?? []) rulings.set(resource, { role: "managed", reason: { type: "added" } });
  for (const resource of kinds?.exclude ?? []) {
    const before = rulings.get(resource);
    // What would have been deleted is still looked at, since it can block.
    rulings.set(resource, {
      role: "foreign",
      excluded: before?.role === "managed" || before?.unsure,
      reason: { type: "excluded" },
    });
  }
}
