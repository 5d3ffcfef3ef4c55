import { groupBy } from "../../../../collections.ts";
import { mayBeFinalized } from "../../../../detect/operators/read-only.ts";
import type { LostService } from "../../../../detect/upgrade/losses.ts";
import { describeLostService } from "../../../../detect/upgrade/messages.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";

export const upgradeDropsOperator: LintRule = {
  id: "upgrade-drops-operator",
  severity: "error",
  summary:
    "With `--against`. This version removes an operator of the previous one, takes away its rights on one of its kinds, or narrows where it watches. Objects that have its finalizers can then never be deleted. An operator that is only renamed is not reported.",
  remedy:
    "Keep the operator, its rights and the namespaces that it watches until users have deleted those objects. If the kind has no finalizers, suppress this rule under lint.ignore in .finalizer-guard.yaml.",
  check: ({ comparisons = [] }) =>
    [
      ...groupBy(
        comparisons.flatMap(({ before, service }) =>
          service.filter(({ resource }) => mayBeFinalized(resource, before)),
        ),
        describeLostService,
      ),
    ].map(([cause, losses]) => ({
      message: `Nothing is left to run the finalizers of ${inWords(losses.map(({ resource }) => resource))}: ${cause}`,
      at: (losses[0] as LostService).operator.manifest,
    })),
};
