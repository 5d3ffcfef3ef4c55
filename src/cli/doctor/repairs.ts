import type { Repair } from "../../commands/doctor/diagnosis.ts";
import { removalCommand, scopeFlags } from "../../commands/rescue/next-commands.ts";
import { kubectlOn } from "../../diagnose/kubectl.ts";
import { describeOperatorRepair, describeOperatorStart } from "../../diagnose/messages.ts";
import { instanceLabel } from "../../guard/names.ts";
import { helmCommand, kubectlCommand, pluginCommand } from "../../printed-commands.ts";

type Finish = Extract<Repair, { dryRun: boolean }>;

/** A command always comes last, so that the rest of the line can be pasted. */
export function describeRepair(repair: Repair): string {
  const goAhead = (words: string, verb: string, { release, dryRun }: Finish, ...flags: string[]): string => {
    const command = pluginCommand(verb, release.name, "-n", release.namespace, ...flags, dryRun && "--no-dry-run");
    return `${words}${dryRun ? " (this really deletes, although the release's values ask for a dry run)" : ""}: ${command}`;
  };
  const rescue = (namespace?: string): string =>
    `run the operator again until its finalizers are done; replace CHART with the operator's chart: ${pluginCommand("rescue", "--chart", "CHART", ...scopeFlags(namespace))}`;
  const unlessRevived = (revivable: boolean): string =>
    revivable
      ? "bring its pods back, or delete it if they are gone for good"
      : "no pod can start in its namespace, so delete it";
  const patch = (body: object): string[] => ["--type", "merge", "-p", JSON.stringify(body)];
  const ofGuard = (resources: string, guard: string): string =>
    kubectlCommand("delete", resources, "-l", `${instanceLabel}=${guard}`);
  const leaks = "which removes the finalizer and leaks what it would have cleaned up";
  switch (repair.type) {
    case "describe":
    case "delete":
      return kubectlOn(repair.type, repair.resource, repair);
    case "logs": {
      const { kind, name, namespace } = repair.operator;
      return kubectlCommand("logs", `${kind.toLowerCase()}/${name}`, ...scopeFlags(namespace));
    }
    case "clear-condition":
      return `fix the problem that the condition reports; for details: ${describeRepair(repair.examination)}`;
    case "repair-operator":
      return describeOperatorRepair(repair.operator);
    case "start-operator":
      return describeOperatorStart(repair.operator);
    case "reinstall-first":
      return "install the operator again before deleting them";
    case "reinstall-to-convert":
      return "install the operator again, since only its webhook can convert the objects correctly";
    case "rescue-chart":
      return rescue(repair.namespace);
    case "rescue-without-olm":
      return `if the operator also comes as a Helm chart that needs no OLM, ${rescue(repair.namespace)}`;
    case "rescue-once-deleted":
      return `once they are being deleted, ${rescue(repair.namespace)}`;
    case "remove-finalizer":
      return `last resort, ${leaks}: ${removalCommand(repair.finalizer, repair.namespace)}`;
    case "remove-unclaimed":
      return `last resort if nothing outside the cluster runs this finalizer, ${leaks}: ${removalCommand(repair.finalizer, repair.namespace)}`;
    case "remove-retired":
      return `last resort if the running operator no longer knows this finalizer, ${leaks}: ${removalCommand(repair.finalizer, repair.namespace, { retired: true })}`;
    case "delete-api-service":
      return `${unlessRevived(repair.revivable)}: ${kubectlOn("delete", "apiservice", repair)}`;
    case "delete-webhook":
      return `${unlessRevived(repair.revivable)}: ${kubectlCommand("delete", repair.name)}`;
    case "stop-converting":
      return `if the objects are to be deleted anyway, switch conversion off: ${kubectlOn("patch", "crd", repair, ...patch({ spec: { conversion: { strategy: "None", webhook: null } } }))}`;
    case "list-objects":
      return `the CRD disappears once all its objects are gone; see which are left: ${kubectlCommand("get", repair.name, "-A")}`;
    case "finish-uninstall":
      return goAhead("finish the uninstall", "uninstall", repair);
    case "finish-without-hooks":
      return goAhead(
        "if that hook cannot succeed, finish the uninstall without the chart's hooks, whose work stays undone",
        "uninstall",
        repair,
        "--no-hooks",
      );
    case "drain-for-deployer":
      return goAhead(
        "delete its custom resources, then remove the release with the tool that installed it",
        "drain",
        repair,
      );
    case "disable-hooks":
      return `then have Flux skip the hooks: ${kubectlOn("patch", "helmrelease", repair.helmRelease, ...patch({ spec: { uninstall: { disableHooks: true } } }))}`;
    case "roll-back":
      return `or keep the release: ${helmCommand("rollback", repair.release.name, repair.revision, "-n", repair.release.namespace)}`;
    case "lift-guard":
      return `lift the namespace guard: ${ofGuard("validatingadmissionpolicybindings", repair.guard)}`;
    case "delete-policies":
      return ofGuard("validatingadmissionpolicies,validatingadmissionpolicybindings", repair.guard);
  }
}
