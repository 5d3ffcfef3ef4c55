import { unique } from "../collections.ts";
import { splitResource } from "../kube/objects.ts";
import { candidatesIn, holdOn, holds } from "./candidates.ts";
import { carriersBy, mergeCarriers } from "./carriers.ts";
import { crdsIn } from "./crds.ts";
import { configuredEdges } from "./declared-order.ts";
import { isGuardObject } from "./guard-objects.ts";
import type { Choices, FoundKind, FoundOperator, Inventory } from "./inventory.ts";
import { kindsNamedIn, ruleOnKind } from "./kinds.ts";
import type { Manifest } from "./manifests.ts";
import { chooseOperators, describeOperator } from "./operators.ts";
import { allows, named } from "./rbac.ts";

export interface AnalysisOptions {
  home: string;
  choices?: Choices;
}

export function analyse(rendered: Manifest[], { home, choices = {} }: AnalysisOptions): Inventory {
  const manifests = rendered.filter((manifest) => !isGuardObject(manifest));
  const crds = crdsIn(manifests);
  const candidates = candidatesIn(manifests, home);
  const mentioned = kindsNamedIn(candidates.flatMap(({ grants }) => grants));
  const shippedWhole = (resource: string): boolean =>
    resource.startsWith("*.") && crds.some(({ group }) => group === splitResource(resource).group);
  const resources = unique([
    ...crds.map(({ resource }) => resource),
    ...(choices.kinds?.add ?? []),
    ...mentioned.filter((name) => !shippedWhole(name)),
  ]).sort();
  const rulings = new Map(resources.map((resource) => [resource, ruleOnKind(resource, crds, candidates, choices)]));
  const managed = resources.filter((resource) => rulings.get(resource)?.role === "managed");
  const operators = chooseOperators(candidates, managed, choices).map((candidate, index) =>
    describeOperator(candidate, index, managed, home),
  );
  const declared = configuredEdges(choices.order ?? [], resources);
  const kinds = [...rulings].map(([resource, { reason, ...ruling }]): FoundKind => {
    const servers = operators.filter(({ grants }) => holdOn(grants, resource) > holds.none);
    return {
      resource,
      ...ruling,
      operators: (servers.length > 0 ? servers : operators).map(({ id }) => id),
      declared: unique(declared.filter(({ from }) => from === resource).map(({ to }) => to)),
      refersTo: [],
      reasons: [reason],
      crd: crds.find((crd) => crd.resource === resource),
    };
  });
  const carriers = mergeCarriers([
    ...(choices.carriers ?? []),
    ...carriersBy(operators.flatMap(({ grants }) => grants)),
  ]);
  return { home, manifests, operators, kinds, carriers, holdsData: dataHeldBy(operators) };
}

function dataHeldBy(operators: FoundOperator[]): string | undefined {
  for (const { name, grants } of operators) {
    const store = ["persistentvolumeclaims", "statefulsets.apps"].find((resource) =>
      allows(named(grants), resource, "create", "delete"),
    );
    if (store) return `${name} may create or delete ${splitResource(store).plural}`;
  }
  return undefined;
}
