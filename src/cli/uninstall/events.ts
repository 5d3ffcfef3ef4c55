import { describeHookFault } from "../../commands/audit/hook-faults.ts";
import type { Unserved } from "../../commands/uninstall/helm-obstacles/unserved-kinds.ts";
import type { UninstallEvent } from "../../commands/uninstall/reporter.ts";
import { describeTerminating, firstLines } from "../../diagnose/messages.ts";
import type { RunAgain } from "../../drain/messages.ts";
import type { DrainEvent } from "../../drain/outcome.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { describeTakenCrds } from "../../olm/extensions/messages.ts";
import { pluginCommand } from "../../printed-commands.ts";

export function describeUninstallEvent(event: Exclude<UninstallEvent, DrainEvent>, { again }: RunAgain): string[] {
  switch (event.type) {
    case "release-absent":
      return [`release ${event.release.name} is not there`];
    case "release-owned":
      return [
        `release ${event.release.name} is skipped, because ${event.owner.kind} ${event.owner.name} owns its Helm record`,
      ];
    case "no-releases":
      return [`there is no release to remove in namespace ${event.namespace}`];
    case "record-replaced":
      return [`warning: release ${event.release.name} has been installed again meanwhile, and stays`];
    case "hooks-skipped":
      return [
        `warning: the chart's delete hooks are skipped, because nothing can be created in a ${event.state} namespace (${event.namespace})`,
      ];
    case "hook-faults":
      return [
        ...firstLines(event.faults, (fault) => `warning: ${describeHookFault(fault)}`),
        `- to skip the chart's hooks, and what they would clean up: ${again("--no-hooks")}`,
      ];
    case "extension-takes-crds":
      return [describeTakenCrds(event.name, event.crds)];
    case "unserved":
      return firstLines(event.objects, describeUnserved);
    case "webhook-opened":
      return [
        `${event.configuration} now has failurePolicy: Ignore, so that it cannot block Helm's deletes once its Service is gone`,
      ];
    case "flux-reinstalls":
      return [
        `warning: Flux will install the release again unless HelmRelease ${event.helmRelease.namespace}/${event.helmRelease.name} is suspended or gone`,
      ];
    case "helm-log":
      return [event.text];
    case "namespace-deleted":
      return [`namespace ${event.namespace} is gone`];
    case "namespace-remains":
      return [
        ...describeTerminating(event.namespace),
        `- see why: ${pluginCommand("doctor", "-n", event.namespace.name)}`,
      ];
  }
}

function describeUnserved({ manifest, servedAs }: Unserved): string {
  const way = servedAs ? `Helm will delete it as ${servedAs}` : "the object cannot exist, so Helm will skip it";
  return `the cluster no longer serves ${displayName(nameOf(manifest))} in ${manifest.apiVersion}: ${way}`;
}
