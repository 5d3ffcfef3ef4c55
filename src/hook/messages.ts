import { kubectlOn } from "../diagnose/kubectl.ts";
import { describeRemedy } from "../drain/messages.ts";
import type { Outcome } from "../drain/outcome.ts";
import { needsPlugin, remediesFor } from "../drain/remedies.ts";
import type { HookPlan, ReleaseName } from "../model/plan.ts";
import { shellWord } from "../text.ts";
import type { StandDownReason } from "./stand-down.ts";

/** A failed hook leaves the release `uninstalling`, where upgrades fail, so every way out is spelled out. */
export function waysOn({ release, hook, policy }: HookPlan, outcome?: Outcome): string[] {
  const name = shellWord(release.name);
  const namespace = `-n ${shellWord(release.namespace)}`;
  const client = `helm finalizer-guard uninstall ${name} ${namespace}${policy.dryRun ? " --no-dry-run" : ""}`;
  const longer = `wait longer: ${client} --timeout 30m (the hook waits finalizerGuard.timeoutSeconds=${policy.timeoutSeconds}; raise Helm's --timeout with it)`;
  const remedies = outcome ? remediesFor(outcome) : [];
  return [
    'The release is now "uninstalling". Ways on:',
    ...[
      ...remedies.map((remedy) => describeRemedy(remedy, client)),
      ...(policy.dryRun ? [] : [`with the cause cleared, uninstall again: helm uninstall ${name} ${namespace}`]),
      ...(outcome?.status === "stuck" ? [longer] : []),
      ...(remedies.some(needsPlugin) ? [] : [`drain from your machine: ${client} --scope ${policy.scope}`]),
      `skip the guard, and risk stuck objects: helm uninstall ${name} ${namespace} --no-hooks`,
      `keep the release: helm rollback ${name} ${hook.revision} ${namespace}`,
    ].map((line) => `- ${line}`),
  ];
}

export function describeStandDown(reason: StandDownReason, { namespace }: ReleaseName): string {
  const optIn = "Set finalizerGuard.argocd=true to drain when an Argo CD application is deleted";
  switch (reason.type) {
    case "job-deleted":
      return "its Job is being deleted";
    case "drained-already":
      return "the release is drained already";
    case "applied-as-yaml":
      return `the chart was applied as plain YAML, so this is no uninstall. If it is one, first run: ${kubectlOn("delete", "configmap", { name: reason.configMap, namespace })}`;
    case "started-by-argocd":
      return `Argo CD started it. ${optIn}`;
    case "not-installed-by-helm":
      return `Helm did not install the operator, so this is no Helm uninstall. ${optIn}`;
  }
}
