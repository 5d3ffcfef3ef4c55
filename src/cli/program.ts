import { Command, Option } from "commander";
import { version } from "../../package.json";
import {
  outputOption,
  parseDuration,
  repeatable,
  scopeOption,
  withDrainFlags,
  withRenderFlags,
} from "./flags/shared-flags.ts";

type Loader = () => Promise<{ run(...args: never[]): Promise<number> }>;

/** A command's code is loaded only when it runs, which keeps --help quick. */
function lazily(load: Loader): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load()).run(...(args as never[]));
  };
}

export function program(): Command {
  const root = new Command("helm finalizer-guard")
    .description("Lets an operator finalize its custom resources before Helm removes it.")
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Run it with --help to see what it takes.")
    .addHelpText(
      "after",
      "\nHelm's global flags apply, such as -n, --kube-context and --kubeconfig.\nExit codes: 0 done or clean, 1 error, 2 findings, drift or a refusal, 3 still stuck at the deadline.",
    );

  withRenderFlags(root.command("inject"))
    .description("write a pre-delete hook into a chart")
    .argument("<chart>", "a folder, a .tgz, or anything that `helm pull` takes")
    .addOption(scopeOption())
    .option(
      "--kind <plural.group>",
      "a kind that is the operator's, although the chart does not show it (repeatable)",
      repeatable,
    )
    .addOption(
      new Option("--destination <folder>", "write a guarded copy there; needed if the chart is no folder").conflicts(
        "check",
      ),
    )
    .option("--namespace-guard", "also keep the operator alive during `kubectl delete namespace`")
    .option("--no-namespace-guard", "switch that off again")
    .option("--image <reference>", "the Node image that the hook runs on")
    .option("--dry-run", "print the changes as a diff, and make none")
    .addOption(new Option("--check", "exit with 2 if the guard is missing or out of date").conflicts("dryRun"))
    .option("--force", "overwrite edited files, and run ahead of the chart's own drain hook")
    .action(lazily(() => import("./inject/run.ts")));

  root
    .command("eject")
    .description("take the hook out of a chart again")
    .argument("<chart>", "the chart's folder")
    .option("--dry-run", "print the changes as a diff, and make none")
    .option("--force", "also remove what was edited")
    .action(lazily(() => import("./eject/run.ts")));

  withRenderFlags(root.command("inspect"))
    .description("show a chart's operators, kinds and order, and the reason for each")
    .argument("<chart>", "a chart, or - for rendered YAML on stdin")
    .option("--no-catalog", "use only what the manifests show")
    .option("--config <file>", "the configuration for rendered YAML")
    .addOption(outputOption("mermaid"))
    .action(lazily(() => import("./inspect/run.ts")));

  withRenderFlags(root.command("lint"))
    .description("find charts whose uninstall would hang; needs no cluster")
    .argument("<chart...>", "charts, folders of charts, rendered files, or - for rendered YAML on stdin")
    .option("--strict", "fail on warnings too")
    .option("--fix", "inject or renew the guard where that clears a finding")
    .option("--config <file>", "the configuration for rendered YAML")
    .addOption(outputOption("sarif", "github"))
    .action(lazily(() => import("./lint/run.ts")));

  withDrainFlags(root.command("uninstall"))
    .description("drain a release, uninstall it, and list what its operator left; needs no hook")
    .argument("[release...]", "Helm releases")
    .option("--subscription <name>", "remove an OLM operator that no release holds")
    .option("--prune", "delete the leftovers that are provably the operator's own")
    .option("--delete-namespace", "delete the namespace last")
    .option("--keep-history", "as for helm uninstall")
    .option("--no-hooks", "as for helm uninstall")
    .addOption(
      new Option("--cascade <policy>", "as for helm uninstall").choices(["background", "foreground", "orphan"]),
    )
    .option("--wait", "as for helm uninstall")
    .addOption(new Option("--wait-strategy <strategy>").hideHelp())
    .option("--description <text>", "as for helm uninstall")
    .option("--ignore-not-found", "as for helm uninstall")
    .action(lazily(() => import("./uninstall/run.ts")));

  withDrainFlags(root.command("drain"))
    .description("delete a release's custom resources in order and wait for them, but leave the release")
    .argument("[release]", "a Helm release")
    .option("--manifest <file>", "the applied YAML in place of a release, or - for stdin")
    .action(lazily(() => import("./drain/run.ts")));

  root
    .command("protect")
    .description("print the namespace guard's policies for an operator whose chart has no guard")
    .argument("<release>", "a Helm release, or - for the operator's manifests on stdin")
    .option("--config <file>", "the configuration for manifests")
    .action(lazily(() => import("./protect/run.ts")));

  root
    .command("doctor")
    .description("say why a namespace, CRD, custom resource or release is stuck; changes nothing")
    .option("-A, --all-namespaces", "look at the whole cluster")
    .addOption(outputOption())
    .action(lazily(() => import("./doctor/run.ts")));

  withRenderFlags(root.command("rescue"))
    .description("free objects that are already stuck")
    .option("--chart <chart>", "run this chart's operator for a moment, so that the finalizers run")
    .option("--remove-finalizer <name>", "the last resort: take this finalizer off objects that are being deleted")
    .option("-A, --all-namespaces", "in the whole cluster, cluster-scoped objects included")
    .option("--dry-run", "show the plan, and change nothing")
    .option("-y, --yes", "do not ask")
    .option("--backup <file>", "where --remove-finalizer saves the objects (default: a new file in this folder)")
    .option("--timeout <duration>", "how long the operator gets (default: 5m)", parseDuration)
    .addOption(outputOption())
    .action(lazily(() => import("./rescue/run.ts")));

  return root;
}
