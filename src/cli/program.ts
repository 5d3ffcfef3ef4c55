import { Command, Option } from "commander";
import { version } from "../../package.json";
import { scopeOption, withRenderFlags } from "./options.ts";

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
      "\nExit codes: 0 done or clean, 1 error, 2 findings, drift or a refusal, 3 still stuck at the deadline.",
    );

  withRenderFlags(root.command("inject"))
    .description("write a pre-delete hook into a chart")
    .argument("<chart>", "the chart's folder")
    .addOption(scopeOption())
    .option("--image <reference>", "the Node image that the hook runs on")
    .option("--dry-run", "print the changes as a diff, and make none")
    .addOption(new Option("--check", "exit with 2 if the guard is missing or out of date").conflicts("dryRun"))
    .option("--force", "overwrite edited files, and run ahead of the chart's own drain hook")
    .action(lazily(() => import("./inject.ts")));

  root
    .command("eject")
    .description("take the hook out of a chart again")
    .argument("<chart>", "the chart's folder")
    .option("--dry-run", "print the changes as a diff, and make none")
    .option("--force", "also remove what was edited")
    .action(lazily(() => import("./eject.ts")));

  return root;
}
