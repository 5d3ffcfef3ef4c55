import { uninstall } from "../../commands/uninstall/uninstall.ts";
import { exitCodeOf } from "../../drain/outcome.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { withCluster } from "../connect.ts";
import { drainRequestOf } from "../flags/drain-flags.ts";
import { parseReleaseNames } from "../flags/release-names.ts";
import { warnOfBackupPlace } from "../output/backup-warning.ts";
import { printJson } from "../output/print.ts";
import type { UninstallFlags } from "./command.ts";
import { typedUninstall } from "./typed-command.ts";
import { UninstallView } from "./view.ts";

export async function run(words: string[], flags: UninstallFlags): Promise<number> {
  if ((words.length === 0 && !flags.all) === !flags.subscription)
    throw new Failure(
      "uninstall takes either releases or --subscription",
      "Name releases, or give --all or --subscription.",
    );
  return withCluster(async (cluster, namespace) => {
    const releases = parseReleaseNames(words, namespace);
    // Helm's namespace may be the context's default, which the user never typed.
    if (
      flags.deleteNamespace &&
      !flags.all &&
      !flags.subscription &&
      !releases.some((one) => one.namespace === namespace)
    )
      throw new Failure(
        `--delete-namespace would delete namespace ${namespace}, which holds none of these releases`,
        "Name the namespace to delete with -n.",
      );
    warnOfBackupPlace(flags);
    const typed = typedUninstall(words, namespace, flags);
    const view = new UninstallView(cluster, flags, typed);
    const request = {
      ...flags,
      ...drainRequestOf(flags),
      policy: { ...drainRequestOf(flags).policy, orphan: flags.cascade === "orphan" },
      releases,
      allIn: flags.all && namespace,
      subscription: flags.subscription ? { name: flags.subscription, namespace } : undefined,
      deleteNamespace: flags.deleteNamespace && namespace,
      again: typed.again,
      sparingNamespace: typedUninstall(words, namespace, { ...flags, deleteNamespace: undefined }).again(),
    };
    try {
      const status = await uninstall(cluster, request, view);
      return status === "uninstalled" ? exitCodes.done : exitCodeOf[status];
    } finally {
      if (flags.output === "json")
        printJson({ context: cluster.context, namespace, releases: view.results, drains: view.drains });
    }
  });
}
