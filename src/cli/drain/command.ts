import { drainingCommand } from "../flags/drain-flags.ts";
import type { FlagsOf } from "../flags/shared-flags.ts";

export const drainCommand = drainingCommand("drain")
  .description("delete a release's custom resources in order and wait for them, but leave the release")
  .argument("[release]", "a Helm release")
  .option("--manifest <file>", "the applied YAML in place of a release, or - for stdin");

export type DrainFlags = FlagsOf<typeof drainCommand>;

drainCommand.action(async (release, flags) => {
  process.exitCode = await (await import("./run.ts")).run(release, flags);
});
