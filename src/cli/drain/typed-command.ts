import type { RunAgain } from "../../drain/messages.ts";
import { pluginCommand } from "../../printed-commands.ts";
import type { DrainingFlags } from "../flags/drain-flags.ts";

/** Each flag with its value, if it was given. `true` stands for one that takes none. */
export type TypedFlags = Record<string, string | boolean | undefined>;

/**
 * The user's own command, for advice that adds flags to it. Nothing that they narrowed is lost. `--yes` is: a wider
 * command asks anew.
 */
export function runAgain(words: string[], flags: DrainingFlags, own: TypedFlags = {}): RunAgain {
  const typed: TypedFlags = {
    "--dry-run": flags.dryRun,
    "--no-dry-run": flags.dryRun === false,
    "--scope": flags.scope,
    "--purge": flags.purge,
    "--include-older": flags.includeOlder,
    "--on-strand": flags.onStrand,
    "--backup": flags.backup,
    "--no-backup": flags.backup === false,
    "--timeout": (flags.timeout && `${flags.timeout}s`) || undefined,
    ...own,
  };
  const again = (...added: string[]): string => {
    const kept = Object.entries(typed).filter(([flag, value]) => value && !added.includes(flag));
    return pluginCommand(...words, ...added, ...kept.flatMap(([flag, value]) => [flag, value !== true && value]));
  };
  return { again, dryRun: flags.dryRun };
}
