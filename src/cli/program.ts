import { Command } from "@commander-js/extra-typings";
import { version } from "../../package.json";
import { auditCommand } from "./audit/command.ts";
import { doctorCommand } from "./doctor/command.ts";
import { drainCommand } from "./drain/command.ts";
import { ejectCommand } from "./eject/command.ts";
import { keepHelmArguments } from "./flags/helm-arguments.ts";
import { passingOn } from "./flags/helm-flags.ts";
import { injectCommand } from "./inject/command.ts";
import { inspectCommand } from "./inspect/command.ts";
import { installCommand } from "./install/command.ts";
import { lintCommand } from "./lint/command.ts";
import { protectCommand } from "./protect/command.ts";
import { rescueCommand } from "./rescue/command.ts";
import { uninstallCommand } from "./uninstall/command.ts";
import { upgradeCommand } from "./upgrade/command.ts";

// Each loads its `run.ts` only when it runs, which keeps --help quick.
const commands = [
  injectCommand,
  ejectCommand,
  inspectCommand,
  lintCommand,
  installCommand,
  upgradeCommand,
  auditCommand,
  uninstallCommand,
  drainCommand,
  protectCommand,
  doctorCommand,
  rescueCommand,
];

/** The arguments in a form that commander can read. */
export function forCommander(args: string[]): string[] {
  const command = commands.find((known) => known.name() === args[0]);
  return command && passingOn.includes(command.name()) ? keepHelmArguments(args, command) : args;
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
  for (const command of commands) root.addCommand(command.copyInheritedSettings(root));
  return root;
}
