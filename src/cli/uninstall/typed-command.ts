import type { RunAgain } from "../../drain/messages.ts";
import { runAgain } from "../drain/typed-command.ts";
import type { UninstallFlags } from "./command.ts";

export function typedUninstall(releases: string[], namespace: string, flags: UninstallFlags): RunAgain {
  const { subscription, waitStrategy } = flags;
  const subjects = subscription ? ["--subscription", subscription] : [...releases, ...(flags.all ? ["--all"] : [])];
  return runAgain(["uninstall", ...subjects, "-n", namespace], flags, {
    "--with-dependents": flags.withDependents,
    "--prune": flags.prune,
    "--delete-namespace": flags.deleteNamespace,
    "--keep-history": flags.keepHistory,
    "--no-hooks": !flags.hooks,
    "--cascade": flags.cascade,
    [waitStrategy ? `--wait=${waitStrategy}` : "--wait"]: flags.wait || waitStrategy !== undefined,
    "--description": flags.description,
    "--ignore-not-found": flags.ignoreNotFound,
  });
}
