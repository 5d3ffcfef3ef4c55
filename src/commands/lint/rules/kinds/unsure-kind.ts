import { howToSettle } from "../../../../detect/messages.ts";
import type { LintRule } from "../../rule.ts";

export const unsureKind: LintRule = {
  id: "unsure-kind",
  severity: "note",
  summary:
    "A kind is probably the operator's, but the chart does not prove it, so only the release's own objects of that kind are drained.",
  remedy: "Put that line in .finalizer-guard.yaml, and inject again.",
  check: ({ inventory: { kinds, operators } }) =>
    kinds
      .filter(({ role, unsure }) => role === "managed" && unsure)
      .flatMap((kind) =>
        operators.slice(0, 1).map(({ manifest }) => ({
          message: `${kind.resource} might be managed by the operator. To decide, write ${howToSettle(kind)}`,
          at: kind.crd?.manifest ?? manifest,
        })),
      ),
};
