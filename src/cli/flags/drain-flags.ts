import { Command, Option } from "@commander-js/extra-typings";
import type { DrainRequest } from "../../commands/drain/plan.ts";
import { type FlagsOf, outputOption, parseDuration, scopeOption } from "./shared-flags.ts";

/** A command that drains. */
export function drainingCommand(name: string) {
  return new Command(name)
    .option("--dry-run", "show the plan, and change nothing")
    .option("--no-dry-run", "go ahead although the release's values set finalizerGuard.dryRun")
    .option("-y, --yes", "do not ask on a terminal")
    .addOption(scopeOption)
    .option("--purge", "also delete objects in scope that have no finalizer")
    .option("--include-older", "also delete objects that are older than the release")
    .addOption(
      new Option("--on-strand <action>", "if someone else's object would lose its operator").choices(["abort", "warn"]),
    )
    .option("--backup <file>", "where to save the objects first (default: a new file in this folder)")
    .option("--no-backup", "save nothing")
    .option("--timeout <duration>", "how long each step may take (default: 5m, or the guard's)", parseDuration)
    .addOption(outputOption());
}

export type DrainingFlags = FlagsOf<ReturnType<typeof drainingCommand>>;

export function drainRequestOf({
  scope,
  purge,
  includeOlder,
  onStrand,
  dryRun,
  timeout,
  backup,
}: DrainingFlags): DrainRequest {
  return { policy: { scope, purge, includeOlder, onStrand, dryRun, timeoutSeconds: timeout }, backup };
}
