import type { Outcome } from "../drain/outcome.ts";
import { remediesFor } from "../drain/remedies.ts";
import { shellWord } from "../text.ts";
import type { HookPlan } from "./stored-plan.ts";

/** A failed hook leaves the release `uninstalling`, where upgrades fail, so every way out is spelled out. */
export function waysOn({ release, hook, policy }: HookPlan, outcome?: Outcome): string[] {
  const name = shellWord(release.name);
  const namespace = `-n ${shellWord(release.namespace)}`;
  const client = `helm finalizer-guard uninstall ${name} ${namespace}`;
  const longer = `wait longer: ${client} --timeout 30m (the hook waits finalizerGuard.timeoutSeconds=${policy.timeoutSeconds}; raise Helm's --timeout with it)`;
  const remedies = outcome ? remediesFor(outcome, client) : [];
  return [
    'The release is now "uninstalling". Ways on:',
    ...[
      ...remedies,
      ...(policy.dryRun ? [] : [`with the cause cleared, uninstall again: helm uninstall ${name} ${namespace}`]),
      ...(outcome?.status === "stuck" ? [longer] : []),
      ...(remedies.some((line) => line.includes(client))
        ? []
        : [`drain from your machine: ${client} --scope ${policy.scope}`]),
      `skip the guard, and risk stuck objects: helm uninstall ${name} ${namespace} --no-hooks`,
      `keep the release: helm rollback ${name} ${hook.revision} ${namespace}`,
    ].map((line) => `- ${line}`),
  ];
}
