import type { ObjectName } from "../model/kube-object.ts";
import { shellWord } from "../text.ts";

export function kubectlOn(verb: string, resource: string, { name, namespace }: Omit<ObjectName, "kind">): string {
  return `kubectl ${verb} ${shellWord(resource)} ${shellWord(name)}${namespace ? ` -n ${shellWord(namespace)}` : ""}`;
}

/** A DaemonSet cannot be scaled, but it runs nowhere once it selects no node. */
export function stopCommand(operator: ObjectName): string {
  if (operator.kind !== "DaemonSet") return kubectlOn("scale --replicas=0", operator.kind.toLowerCase(), operator);
  const patch = { spec: { template: { spec: { nodeSelector: { "finalizer-guard-stopped": "true" } } } } };
  return `${kubectlOn("patch", "daemonset", operator)} -p ${shellWord(JSON.stringify(patch))}`;
}
