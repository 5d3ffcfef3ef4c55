import { Command } from "@commander-js/extra-typings";
import { type FlagsOf, outputOption } from "../flags/shared-flags.ts";

export const doctorCommand = new Command("doctor")
  .description("say why a namespace, CRD, custom resource or release is stuck; changes nothing")
  .option("-A, --all-namespaces", "look at the whole cluster")
  .addOption(outputOption());

export type DoctorFlags = FlagsOf<typeof doctorCommand>;

doctorCommand.action(async (flags) => {
  process.exitCode = await (await import("./run.ts")).run(flags);
});
