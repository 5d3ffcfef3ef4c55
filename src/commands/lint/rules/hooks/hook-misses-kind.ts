import { deleteHooksIn } from "../../../../detect/delete-hooks.ts";
import { inWords } from "../../../../text.ts";
import type { LintRule } from "../../rule.ts";

export const hookMissesKind: LintRule = {
  id: "hook-misses-kind",
  severity: "warning",
  summary: "The hand-written hooks that stand in for the guard name only some of the operator's kinds.",
  remedy:
    "Have the hook delete the objects of these kinds too, or list those without finalizers under kinds.exclude in .finalizer-guard.yaml.",
  check: ({ inventory, guards }) => {
    const hooks = deleteHooksIn(inventory).filter(({ purpose }) => purpose === "drains" || purpose === "gates");
    // Which kinds a program of the project's own drains is unknown.
    if (guards.length > 0 || hooks.some(({ kinds }) => kinds.length === 0)) return [];
    const missed = inventory.kinds.filter(
      (kind) => kind.role === "managed" && !hooks.some(({ kinds }) => kinds.includes(kind)),
    );
    const message = `No pre-delete hook names ${inWords(missed.map(({ resource }) => resource))}`;
    return missed.length > 0 ? hooks.slice(0, 1).map(({ manifest }) => ({ message, at: manifest })) : [];
  },
};
