import { type DeleteHook, deleteHooksIn } from "../../../../detect/delete-hooks.ts";
import type { Fault, LintInput, LintRule } from "../../rule.ts";

/** A rule's check over the delete hooks that the chart's authors wrote. `fault` completes "Job NAME ...". */
export function eachHook(
  fault: (hook: DeleteHook, input: LintInput) => string | Omit<Fault, "at"> | false | undefined,
): LintRule["check"] {
  return (input) =>
    deleteHooksIn(input.inventory, ["pre-delete", "post-delete"]).flatMap((hook) => {
      const found = fault(hook, input);
      if (!found) return [];
      const { message, ...rest } = typeof found === "string" ? { message: found } : found;
      return [
        { ...rest, message: `${hook.manifest.kind} ${hook.manifest.metadata.name} ${message}`, at: hook.manifest },
      ];
    });
}
