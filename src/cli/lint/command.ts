import { chartCommand } from "../flags/chart-flags.ts";
import { type FlagsOf, outputOption, repeatable } from "../flags/shared-flags.ts";

export const lintCommand = chartCommand("lint")
  .description("find charts whose uninstall would hang; needs no cluster")
  .argument("<chart...>", "charts, folders of charts, globs, rendered files, or - for rendered YAML on stdin")
  .option("--strict", "fail on warnings too")
  .option("--fix", "inject or renew the guard where that clears a finding")
  .option("--exclude <pattern>", "skip the charts with this folder name, path or glob (repeatable)", repeatable)
  .option("--dependency-update", "fetch the dependencies that a chart folder lacks")
  .option("--no-ci-values", "do not lint each chart with its ci/*-values.yaml too")
  .option("--against <previous>", "also find what an upgrade from this chart reference would destroy or strand")
  .option(
    "--against-version <version>",
    "the version of that chart, if it is pulled (default: --version, or the latest)",
  )
  .option("--config <file>", "the configuration for rendered YAML")
  .addOption(outputOption("sarif", "github"));

export type LintFlags = FlagsOf<typeof lintCommand>;

lintCommand.action(async (charts, flags) => {
  process.exitCode = await (await import("./run.ts")).run(charts, flags);
});
