import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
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
import { verifyCommand } from "./verify/command.ts";

/** Each loads its `run.ts` only when it runs, which keeps --help quick. A reader's page is in docs/guides. */
const readers: { heading: string; examples: [CommandUnknownOpts, string][] }[] = [
  {
    heading: "If you maintain a chart:",
    examples: [
      [lintCommand, "./chart"],
      [inspectCommand, "./chart"],
      [injectCommand, "./chart"],
      [verifyCommand, "./chart --kube-context kind-kind"],
      [ejectCommand, "./chart"],
    ],
  },
  {
    heading: "If you install other people's charts:",
    examples: [
      [installCommand, "demo repo/chart"],
      [upgradeCommand, "demo repo/chart"],
    ],
  },
  {
    heading: "If you run the cluster:",
    examples: [
      [auditCommand, "-A"],
      [uninstallCommand, "demo --dry-run"],
      [drainCommand, "demo --dry-run"],
      [protectCommand, "demo"],
    ],
  },
  {
    heading: "If something is stuck in Terminating:",
    examples: [
      [doctorCommand, "-n shop"],
      [rescueCommand, "--chart repo/chart -n shop"],
    ],
  },
];

const examples = new Map(readers.flatMap((reader) => reader.examples));

function exampleOf(command: CommandUnknownOpts): string {
  return `helm finalizer-guard ${command.name()} ${examples.get(command)}`;
}

/** The arguments in a form that commander can read. */
export function forCommander(args: string[]): string[] {
  const command = [...examples.keys()].find((known) => known.name() === args[0]);
  return command && passingOn.includes(command.name()) ? keepHelmArguments(args, command) : args;
}

export function program(): Command {
  const root = new Command("helm finalizer-guard")
    .description(
      "Helm removes an operator before its custom resources, so their finalizers never run and they hang. This plugin deletes them first, in order, and waits for them.",
    )
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Run it with --help to see what it takes.")
    .commandsGroup("Help:")
    .helpCommand("help [command]", "show a command's flags")
    .addHelpText(
      "after",
      "\nHelm's global flags apply, such as -n, --kube-context and --kubeconfig.\nExit codes: 0 done or clean, 1 error, 2 findings, drift or a refusal, 3 still stuck at the deadline.",
    );
  for (const { heading, examples: members } of readers)
    for (const [command] of members) {
      command
        .copyInheritedSettings(root)
        .helpGroup(heading)
        .addHelpText("after", `\nExample:\n  ${exampleOf(command)}`);
      root.addCommand(command);
    }
  return root.configureHelp({
    subcommandTerm: (command) => command.name(),
    subcommandDescription: (command) =>
      examples.has(command) ? `${command.description()}\n$ ${exampleOf(command)}` : command.description(),
  });
}
