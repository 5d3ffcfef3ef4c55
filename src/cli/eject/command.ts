import { Command } from "@commander-js/extra-typings";
import type { FlagsOf } from "../flags/shared-flags.ts";

export const ejectCommand = new Command("eject")
  .description("take the hook out of a chart again")
  .argument("<chart>", "the chart's folder")
  .option("--dry-run", "print the changes as a diff, and make none")
  .option("--force", "also remove what was edited");

export type EjectFlags = FlagsOf<typeof ejectCommand>;

ejectCommand.action(async (chart, flags) => {
  process.exitCode = await (await import("./run.ts")).run(chart, flags);
});
