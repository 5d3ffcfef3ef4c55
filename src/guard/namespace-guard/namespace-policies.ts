import { unique } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import type { Plan } from "../../model/plan.ts";
import { guardLabels, guardName, instanceLabel, policyName } from "../names.ts";
import { namespaceGuardOf } from "./namespace-guard.ts";
import { cel, variablesOf } from "./policy-parts.ts";

/** What the library renders, for an operator that has no guard in its chart. */
export function policiesFor(inventory: Inventory, operators: Plan["operators"]): object[] {
  const identity = operators.map(({ namespace, name }) => `${namespace}/${name}`);
  const guard = guardName((operators[0]?.name ?? "").replace(/[^a-z0-9]+/gi, "-"), identity.join());
  const labels = { ...guardLabels, [instanceLabel]: guard };
  const watched =
    operators.every(({ namespaces }) => namespaces) && unique(operators.flatMap(({ namespaces = [] }) => namespaces));
  const whereabouts = {
    operators: cel(operators.map(({ name }) => name)),
    homes: cel(unique(operators.flatMap(({ namespace, namespaces = [] }) => [namespace, ...namespaces]))),
  };
  const { shared, kinds } = namespaceGuardOf(inventory);
  return kinds.flatMap(({ resource, paramKind, variables, excludeResourceRules, spec }) => {
    const name = policyName(guard, resource);
    const head = (kind: string): object => ({
      apiVersion: "admissionregistration.k8s.io/v1",
      kind,
      metadata: { name, labels },
    });
    const matchResources = watched && {
      namespaceSelector: {
        matchExpressions: [{ key: "kubernetes.io/metadata.name", operator: "In", values: watched }],
      },
    };
    return [
      {
        ...head("ValidatingAdmissionPolicy"),
        spec: {
          ...shared,
          matchConstraints: { ...shared.matchConstraints, excludeResourceRules },
          ...spec,
          ...(paramKind && { paramKind }),
          variables: [...variables, ...variablesOf({ guard: cel(guard), ...(!paramKind && whereabouts) })],
        },
      },
      {
        ...head("ValidatingAdmissionPolicyBinding"),
        spec: {
          policyName: name,
          validationActions: ["Deny"],
          ...(paramKind && { paramRef: { selector: {}, parameterNotFoundAction: "Allow" } }),
          ...(matchResources && { matchResources }),
        },
      },
    ];
  });
}
