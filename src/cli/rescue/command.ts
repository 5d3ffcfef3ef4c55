import { chartCommand } from "../flags/chart-flags.ts";
import { type FlagsOf, outputOption, parseDuration } from "../flags/shared-flags.ts";

export const rescueCommand = chartCommand("rescue")
  .description("free objects that are already stuck")
  .option("--chart <chart>", "run this chart's operator for a moment, so that the finalizers run")
  .option("--remove-finalizer <name>", "the last resort: take this finalizer off objects that are being deleted")
  .option("--retired", "with --remove-finalizer: the running operator no longer knows it, so leave that running")
  .option("-A, --all-namespaces", "in the whole cluster, cluster-scoped objects included")
  .option("--dry-run", "show the plan, and change nothing")
  .option("-y, --yes", "do not ask")
  .option("--backup <file>", "where --remove-finalizer saves the objects (default: a new file in this folder)")
  .option("--timeout <duration>", "how long the operator gets (default: 5m)", parseDuration)
  .addOption(outputOption());

export type RescueFlags = FlagsOf<typeof rescueCommand>;

rescueCommand.action(async (flags) => {
  process.exitCode = await (await import("./run.ts")).run(flags);
});
