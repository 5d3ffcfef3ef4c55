import type { TargetName } from "../../commands/drain/target.ts";
import type { Outline, StackQuestion } from "../../commands/uninstall/reporter.ts";
import { fullNameOf } from "../../model/plan.ts";
import { count, indent } from "../../text.ts";

function fullName(target: TargetName): string {
  return "name" in target ? fullNameOf(target) : target.namespace;
}

export function describeOutline(context: string, { drains, releases, namespace }: Outline): string[] {
  const steps = [
    ...drains.map((name) =>
      name.type === "namespace"
        ? `delete the objects with other operators' finalizers in namespace ${name.namespace}`
        : `delete the custom resources that ${fullName(name)} manages, for all of these releases at once`,
    ),
    ...releases.map(({ name, added }) => `uninstall ${fullName(name)}${added ? " (added by --with-dependents)" : ""}`),
    ...(namespace ? [`delete namespace ${namespace}`] : []),
  ];
  return [`Plan for context ${context}:`, ...steps.map((step, index) => indent(`${index + 1}. ${step}`))];
}

export function describeStackQuestion({ releases, others, namespace }: StackQuestion): string {
  const parts = [
    ...(releases > 0 ? [count(releases, "release")] : []),
    ...(others > 0 ? [`${count(others, "object")} that none of these releases owns`] : []),
    ...(namespace ? [`namespace ${namespace} with all that is in it`] : []),
  ];
  return `Delete ${parts.join(", and ")}?`;
}
