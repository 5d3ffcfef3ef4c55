import { isReadOnly, kindsOf } from "../../../../detect/operators/read-only.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";
import { operatorsWithoutGuard } from "./unguarded-operator.ts";

export const readOnlyOperator: LintRule = {
  id: "read-only-operator",
  severity: "note",
  summary:
    "An operator has no guard and needs none. Its roles do not let it update its custom resources, so it runs no finalizer. If the manifests leave any doubt about that, `unguarded-operator` is reported instead.",
  remedy: "Nothing to do. If other values give it more rights, lint the chart with those too.",
  check: (input) =>
    operatorsWithoutGuard(input)
      .filter((operator) => isReadOnly(operator, input.inventory))
      .map((operator) => {
        const kinds = inWords(kindsOf(operator, input.inventory).map(({ resource }) => resource));
        return {
          message: `${operator.kind} ${operator.name} needs no guard: it may not update ${kinds}, so it runs no finalizer`,
          at: operator.manifest,
        };
      }),
};
