import { Option } from "@commander-js/extra-typings";
import { scopes } from "../../model/plan.ts";
import type { FlagsOf } from "../flags/shared-flags.ts";
import { deployingCommand } from "../install/command.ts";

export const upgradeCommand = deployingCommand("upgrade")
  .description("upgrade to any chart with the guard added, unless that would destroy or strand objects")
  .option("--drain", "first delete the objects that are in the way, by the usual rules and with a backup")
  .addOption(new Option("--drain-scope <scope>", "the scope of that drain alone").choices(scopes))
  .option("--include-older", "let it delete objects that are older than the release")
  .option("--no-dry-run", "let it go ahead although the release's values set finalizerGuard.dryRun")
  .option("--backup <file>", "where it saves the objects (default: a new file in this folder)")
  .option("--no-backup", "save nothing")
  .option("-y, --yes", "do not ask on a terminal")
  .addOption(new Option("--allow-harm", "upgrade without looking first").conflicts("drain"));

export type UpgradeFlags = FlagsOf<typeof upgradeCommand>;

upgradeCommand.action(async (words, flags) => {
  const [{ run }, { lookFirst }] = await Promise.all([import("../install/run.ts"), import("./look-first.ts")]);
  process.exitCode = await run("upgrade", words, flags, (installation) => lookFirst(installation, flags));
});
