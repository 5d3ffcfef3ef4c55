import { type DeleteHook, deleteHooksIn } from "../../../../detect/delete-hooks.ts";
import type { Fault, Rule, Subject } from "../../rule.ts";

/** A rule's check over the delete hooks that the chart's authors wrote. `fault` completes "Job NAME ...". */
export function eachHook(
  fault: (hook: DeleteHook, subject: Subject) => string | Omit<Fault, "at"> | false | undefined,
): Rule["check"] {
  return (subject) =>
    deleteHooksIn(subject.inventory, ["pre-delete", "post-delete"]).flatMap((hook) => {
      const found = fault(hook, subject);
      if (!found) return [];
      const { message, ...rest } = typeof found === "string" ? { message: found } : found;
      return [
        { ...rest, message: `${hook.manifest.kind} ${hook.manifest.metadata.name} ${message}`, at: hook.manifest },
      ];
    });
}
