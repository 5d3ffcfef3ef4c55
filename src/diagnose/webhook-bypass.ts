import { kubectlCommand } from "../printed-commands.ts";
import type { DeadWebhook } from "./webhooks.ts";

/** A strategic merge patch, which changes these webhooks alone. */
export function failurePolicyPatch(names: string[], failurePolicy: "Fail" | "Ignore"): object {
  return { webhooks: names.map((name) => ({ name, failurePolicy })) };
}

export function describeBypass({ configuration, webhook }: DeadWebhook): string {
  const patch = JSON.stringify(failurePolicyPatch([webhook.name], "Ignore"));
  return `if webhook ${webhook.name} will not come back, let requests pass it: ${kubectlCommand("patch", configuration, "-p", patch)}`;
}
