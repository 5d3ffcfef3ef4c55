import { chartCommand } from "../flags/chart-flags.ts";
import { type FlagsOf, outputOption } from "../flags/shared-flags.ts";

export const inspectCommand = chartCommand("inspect")
  .description("show a chart's operators, kinds and order, and the reason for each")
  .argument("<chart>", "a chart, or - for rendered YAML on stdin")
  .option("--no-catalog", "use only what the manifests show")
  .option("--config <file>", "the configuration for rendered YAML")
  .addOption(outputOption("mermaid"));

export type InspectFlags = FlagsOf<typeof inspectCommand>;

inspectCommand.action(async (chart, flags) => {
  process.exitCode = await (await import("./run.ts")).run(chart, flags);
});
