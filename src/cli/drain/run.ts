import { drainTarget } from "../../commands/drain/drain.ts";
import { exitCodeOf } from "../../drain/outcome.ts";
import { Failure } from "../../failure.ts";
import { withCluster } from "../connect.ts";
import { drainRequestOf } from "../flags/drain-flags.ts";
import { warnOfBackupPlace } from "../output/backup-warning.ts";
import { printJson } from "../output/print.ts";
import type { DrainFlags } from "./command.ts";
import { drainAsJson, savedIn } from "./json.ts";
import { describeOutcome } from "./text.ts";
import { runAgain } from "./typed-command.ts";
import { DrainView } from "./view.ts";

export async function run(release: string | undefined, flags: DrainFlags): Promise<number> {
  const { manifest = "" } = flags;
  if (!release === !manifest) throw new Failure("drain takes either a release or --manifest", "Give one of the two.");
  return withCluster(async (cluster, namespace) => {
    warnOfBackupPlace(flags);
    const view = new DrainView(cluster, flags);
    const source = release ? { name: release, namespace } : { manifest, namespace };
    const typed = runAgain(["drain", ...(release ? [release] : ["--manifest", manifest]), "-n", namespace], flags);
    const request = { ...drainRequestOf(flags), again: typed.again };
    const { target, outcome, advice, backup } = await drainTarget(cluster, source, request, view);
    view.say(...describeOutcome({ outcome, advice, backup }, typed));
    if (flags.output === "json") {
      const result = {
        name: release ?? "",
        status: outcome.status,
        ...drainAsJson(view.plan, outcome),
        backup: savedIn(backup),
      };
      printJson({ context: cluster.context, namespace: target.namespace, releases: [result] });
    }
    return exitCodeOf[outcome.status];
  });
}
