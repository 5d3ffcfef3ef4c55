import { Command } from "@commander-js/extra-typings";
import type { FlagsOf } from "../flags/shared-flags.ts";

export const protectCommand = new Command("protect")
  .description("print the namespace guard's policies for an operator whose chart has no guard")
  .argument("<release>", "a Helm release, or - for the operator's manifests on stdin")
  .option("--config <file>", "a .finalizer-guard.yaml with kinds, carriers and exclusions");

export type ProtectFlags = FlagsOf<typeof protectCommand>;

protectCommand.action(async (release, flags) => {
  process.exitCode = await (await import("./run.ts")).run(release, flags);
});
