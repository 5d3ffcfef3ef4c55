import { groupBy } from "../collections.ts";
import type { Item } from "../model/item.ts";
import type { ObjectName } from "../model/kube-object.ts";
import { type CommandWord, kubectlCommand } from "../printed-commands.ts";

export function kubectlOn(
  verb: string,
  resource: string,
  { name, namespace }: Omit<ObjectName, "kind">,
  ...flags: CommandWord[]
): string {
  return kubectlCommand(...verb.split(" "), resource, name, ...(namespace ? ["-n", namespace] : []), ...flags);
}

/** kubectl waits for the finalizers of each kind, so the order holds. */
export function deleteCommands(items: Item[], ...flags: CommandWord[]): string {
  return [...groupBy(items, ({ resource, namespace }) => `${resource} ${namespace}`).values()]
    .map((group) => {
      const [{ resource, namespace }] = group as [Item];
      const names = group.map(({ name }) => name);
      return kubectlCommand("delete", resource, ...names, ...(namespace ? ["-n", namespace] : []), ...flags);
    })
    .join(" && ");
}

/** A DaemonSet cannot be scaled, but it runs nowhere once it selects no node. */
export function stopCommand(operator: ObjectName): string {
  if (operator.kind !== "DaemonSet") return kubectlOn("scale --replicas=0", operator.kind.toLowerCase(), operator);
  const patch = { spec: { template: { spec: { nodeSelector: { "finalizer-guard-stopped": "true" } } } } };
  return kubectlOn("patch", "daemonset", operator, "-p", JSON.stringify(patch));
}
