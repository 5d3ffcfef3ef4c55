import { Option } from "@commander-js/extra-typings";
import { drainingCommand } from "../flags/drain-flags.ts";
import type { FlagsOf } from "../flags/shared-flags.ts";

export const uninstallCommand = drainingCommand("uninstall")
  .description("drain releases and uninstall them in order, and list what their operators left; needs no hook")
  .argument("[release...]", "Helm releases, each as RELEASE or NAMESPACE/RELEASE, in any order")
  .option("--all", "every release in the namespace")
  .option("--with-dependents", "also remove the releases whose objects would block")
  .option("--subscription <name>", "remove an OLM operator that no release holds")
  .option("--prune", "delete the leftovers that are provably the operator's own")
  .option("--delete-namespace", "delete the namespace last")
  .option("--keep-history", "as for helm uninstall")
  .option("--no-hooks", "as for helm uninstall")
  .addOption(new Option("--cascade <policy>", "as for helm uninstall").choices(["background", "foreground", "orphan"]))
  .option("--wait", "as for helm uninstall")
  .addOption(new Option("--wait-strategy <strategy>").hideHelp())
  .option("--description <text>", "as for helm uninstall")
  .option("--ignore-not-found", "as for helm uninstall");

export type UninstallFlags = FlagsOf<typeof uninstallCommand>;

uninstallCommand.action(async (releases, flags) => {
  process.exitCode = await (await import("./run.ts")).run(releases, flags);
});
