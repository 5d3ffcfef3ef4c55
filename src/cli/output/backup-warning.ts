import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { note } from "./print.ts";

/** Comes before the question, while the user can still stop. A file that they named is their own choice. */
export function warnOfBackupPlace({ backup, dryRun }: { backup?: string | false; dryRun?: boolean }): void {
  const checkout = backup === undefined && !dryRun && checkoutAround(process.cwd());
  if (checkout)
    note(
      `warning: the backup goes into the git checkout ${checkout}, and objects can hold credentials. Do not commit it, or name another place with --backup.`,
    );
}

/** In a linked worktree and in a submodule, `.git` is a file. */
function checkoutAround(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : checkoutAround(dirname(folder));
}
