import { drainTarget } from "../../commands/drain/drain.ts";
import { exitCodeOf } from "../../drain/outcome.ts";
import { Failure } from "../../failure.ts";
import { shellWord } from "../../text.ts";
import { withCluster } from "../connect.ts";
import { drainRequestOf } from "../flags/drain-flags.ts";
import { warnOfBackupPlace } from "../output/backup-warning.ts";
import { printJson } from "../output/print.ts";
import type { DrainFlags } from "./command.ts";
import { drainAsJson, savedIn } from "./json.ts";
import { describeOutcome } from "./text.ts";
import { DrainView } from "./view.ts";

export async function run(release: string | undefined, flags: DrainFlags): Promise<number> {
  const { manifest = "" } = flags;
  if (!release === !manifest) throw new Failure("drain takes either a release or --manifest", "Give one of the two.");
  return withCluster(async (cluster, namespace) => {
    warnOfBackupPlace(flags);
    const view = new DrainView(cluster, flags);
    const source = release ? { name: release, namespace } : { manifest, namespace };
    const { target, outcome, backup } = await drainTarget(cluster, source, drainRequestOf(flags), view);
    const typed = release ? shellWord(release) : `--manifest ${shellWord(manifest)}`;
    view.say(...describeOutcome(outcome, `helm finalizer-guard drain ${typed} -n ${shellWord(namespace)}`, backup));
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
