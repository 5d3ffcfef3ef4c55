import { uninstall } from "../../commands/uninstall/uninstall.ts";
import { exitCodeOf } from "../../drain/outcome.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { withCluster } from "../connect.ts";
import { drainRequestOf } from "../flags/drain-flags.ts";
import { warnOfBackupPlace } from "../output/backup-warning.ts";
import { printJson } from "../output/print.ts";
import type { UninstallFlags } from "./command.ts";
import { UninstallView } from "./view.ts";

export async function run(releases: string[], flags: UninstallFlags): Promise<number> {
  if ((releases.length === 0) === !flags.subscription)
    throw new Failure("uninstall takes either releases or --subscription", "Give one of the two.");
  return withCluster(async (cluster, namespace) => {
    warnOfBackupPlace(flags);
    const view = new UninstallView(cluster, flags);
    const request = {
      ...flags,
      ...drainRequestOf(flags),
      policy: { ...drainRequestOf(flags).policy, orphan: flags.cascade === "orphan" },
      releases: releases.map((name) => ({ name, namespace })),
      subscription: flags.subscription ? { name: flags.subscription, namespace } : undefined,
      deleteNamespace: flags.deleteNamespace && namespace,
    };
    try {
      const status = await uninstall(cluster, request, view);
      return status === "uninstalled" ? exitCodes.done : exitCodeOf[status];
    } finally {
      if (flags.output === "json") printJson({ context: cluster.context, namespace, releases: view.results });
    }
  });
}
