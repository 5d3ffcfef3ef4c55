import { Option } from "@commander-js/extra-typings";
import { chartCommand } from "../flags/chart-flags.ts";
import { type FlagsOf, repeatable, scopeOption } from "../flags/shared-flags.ts";

export const injectCommand = chartCommand("inject")
  .description("write a pre-delete hook into a chart")
  .argument("<chart>", "a folder, a .tgz, or anything that `helm pull` takes")
  .addOption(scopeOption)
  .option(
    "--kind <plural.group>",
    "a kind that is the operator's, although the chart does not show it (repeatable)",
    repeatable,
  )
  .addOption(
    new Option("--destination <folder>", "write a guarded copy there, and leave the chart as it is").conflicts("check"),
  )
  .addOption(
    new Option("--package <folder>", "write a guarded .tgz there, to push to a registry").conflicts([
      "check",
      "destination",
    ]),
  )
  .option("--config <file>", "with --package: a .finalizer-guard.yaml for the chart")
  .option("--namespace-guard", "also keep the operator alive during `kubectl delete namespace`")
  .option("--no-namespace-guard", "switch that off again")
  .option("--image <reference>", "the Node image that the hook runs on")
  .option("--default-off", "write a guard that the chart's users switch on")
  .option("--no-default-off", "make it on by default again")
  .option("--library <repository>", "depend on the library chart in this repository, and vendor no file")
  .option("--no-library", "vendor the library again")
  .option("--dry-run", "print the changes as a diff, and make none")
  .addOption(new Option("--check", "exit with 2 if the guard is missing or out of date").conflicts("dryRun"))
  .option("--force", "overwrite edited files, and run ahead of the chart's own drain hook");

export type InjectFlags = FlagsOf<typeof injectCommand>;

injectCommand.action(async (chart, flags) => {
  process.exitCode = await (await import("./run.ts")).run(chart, flags);
});
