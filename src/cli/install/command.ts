import { Command } from "@commander-js/extra-typings";
import { type FlagsOf, scopeOption } from "../flags/shared-flags.ts";

/** A command that guards a copy of a chart, and runs Helm on it. `keepHelmArguments` sets Helm's flags apart. */
export function deployingCommand(name: string) {
  return new Command(name)
    .usage("RELEASE CHART [options] [Helm's flags]")
    .argument("[arguments...]", `all that \`helm ${name}\` takes: the release, any chart reference, and its flags`)
    .addOption(scopeOption)
    .option("--config <file>", "a .finalizer-guard.yaml for the chart; like --scope, it is kept in the release");
}

export const installCommand = deployingCommand("install").description("install any chart with the guard added");

export type InstallFlags = FlagsOf<typeof installCommand>;

installCommand.action(async (words, flags) => {
  process.exitCode = await (await import("./run.ts")).run("install", words, flags);
});
