import type { Choices } from "../../chart/choices.ts";
import type { Carrier } from "../../model/plan.ts";
import { accountOf, allows, named } from "../../model/rbac.ts";
import type { FoundOperator } from "../inventory.ts";
import { carriersBy, mergeCarriers } from "../kinds/carriers.ts";
import { type Candidate, holdOn, holds } from "../operators/candidates.ts";
import { chooseOperators, toFoundOperator } from "../operators/operators.ts";

/**
 * Operators with no kind of their own. Many programs update a Service, so it takes the author's word, or a rule that
 * names the kind's finalizers.
 */
export function carrierOperators(
  candidates: Candidate[],
  choices: Choices,
  releaseNamespace: string,
): { operators: FoundOperator[]; carriers: Carrier[] } {
  const declaredBy = ({ grants }: Candidate): Carrier[] =>
    carriersBy(grants).filter(({ resource }) => allows(named(grants), `${resource}/finalizers`, "update", "patch"));
  const configured = choices.carriers ?? [];
  const added = chooseOperators(candidates, [], choices);
  const able = candidates.filter(
    (candidate) =>
      added.includes(candidate) ||
      declaredBy(candidate).length > 0 ||
      configured.some(({ resource }) => holdOn(candidate.grants, resource) >= holds.updates),
  );
  const resourcesOf = (workloads: Candidate[]): Carrier[] =>
    mergeCarriers([...configured, ...workloads.flatMap(declaredBy)]);
  const chosen = chooseOperators(
    able,
    resourcesOf(able).map(({ resource }) => resource),
    choices,
  );
  const carriers = resourcesOf(chosen);
  const resources = carriers.map(({ resource }) => resource);
  if (chosen.length === 0 || carriers.length === 0) return { operators: [], carriers: [] };
  return {
    operators: chosen.map((candidate, index) => ({
      ...toFoundOperator(candidate, index, resources, releaseNamespace),
      basis: { type: "carriers", account: accountOf(candidate.manifest), resources },
    })),
    carriers: carriers.map((carrier) => (carrier.finalizers ? carrier : { ...carrier, unnamed: true })),
  };
}
