import { rivalHookIn } from "../../../../detect/delete-hooks.ts";
import type { FoundOperator } from "../../../../detect/inventory.ts";
import { isReadOnly, kindsOf } from "../../../../detect/operators/read-only.ts";
import { splitResource } from "../../../../model/kube-object.ts";
import { groupOf } from "../../../../model/manifest.ts";
import { count, inWords } from "../../../../text.ts";
import type { LintInput, LintRule } from "../../rule.ts";

export const unguardedOperator: LintRule = {
  id: "unguarded-operator",
  severity: "error",
  summary:
    "Helm removes the operator and waits for nothing, so finalizers on its custom resources never run. A hand-written pre-delete hook counts as a guard if it deletes them or refuses while they exist. The rules for hooks say what is wrong with it.",
  remedy: "Add the guard: helm finalizer-guard inject CHART",
  fixable: true,
  check: (input) => {
    const { inventory } = input;
    return operatorsWithoutGuard(input)
      .filter((operator) => !isReadOnly(operator, inventory))
      .map((operator) => {
        const { kind, name, manifest } = operator;
        const kinds = kindsOf(operator, inventory);
        const own = inventory.manifests.filter((object) =>
          kinds.some(
            ({ resource, crd }) =>
              splitResource(resource).group === groupOf(object) && (!crd || crd.kind === object.kind),
          ),
        );
        const going = kinds.filter(({ crd }) => crd?.goes && !crd.switchedOnBy);
        const held = [
          ...(own.length > 0 ? [count(own.length, "custom resource")] : []),
          ...(going.length > 0 ? [count(going.length, "CRD")] : []),
        ];
        const what = inWords(kinds.map(({ resource }) => resource)) || "its custom resources";
        const consequence =
          held.length > 0
            ? `The release holds ${held.join(" and ")} of its own, which every uninstall deletes after the operator: whatever has a finalizer WILL hang`
            : "After an uninstall, none of these objects that has a finalizer can be deleted";
        return { message: `${kind} ${name} is an operator with no guard for ${what}. ${consequence}`, at: manifest };
      });
  },
};

export function operatorsWithoutGuard({ inventory, guards, injected }: LintInput): FoundOperator[] {
  // A rival that is broken has errors of its own, and a guard beside it would not mend them.
  if ((injected && guards.length === 0) || rivalHookIn(inventory)) return [];
  const guarded = guards.flatMap(({ plan }) => plan.operators.map(({ kind, name }) => `${kind}/${name}`));
  // A right on a Service's finalizers is also what an owner reference needs, so it proves no finalizer.
  return inventory.operators.filter(
    ({ kind, name, basis }) => basis.type !== "carriers" && !guarded.includes(`${kind}/${name}`),
  );
}
