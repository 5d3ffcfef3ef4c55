import { nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import { drainPlan } from "../../commands/drain/apply.ts";
import { makePlan } from "../../commands/drain/engine-plan.ts";
import { manifestTarget, noSuchRelease, releaseTarget, type Target } from "../../commands/drain/target.ts";
import { exitCodeOf } from "../../drain/messages.ts";
import { Failure } from "../../failure.ts";
import { readRelease } from "../../helm/releases.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { shellWord } from "../../text.ts";
import { withCluster } from "../connect.ts";
import { backupOf, type DrainFlags, wishesOf } from "../flags/drain-flags.ts";
import { printJson } from "../output/print.ts";
import { describeOutcome, headline } from "./text.ts";
import { DrainView } from "./view.ts";

export async function run(release: string | undefined, flags: DrainFlags & { manifest?: string }): Promise<number> {
  if (!release === !flags.manifest)
    throw new Failure("drain takes either a release or --manifest", "Give one of the two.");
  return withCluster(async (cluster) => {
    const target = await targetOf(cluster, release, flags.manifest ?? "");
    const view = new DrainView(cluster, flags);
    const backup = backupOf(flags, cluster, target.release.name);
    view.say(headline({ ...cluster, namespace: target.release.namespace }, target.title));
    const { plan } = await makePlan(cluster, target, wishesOf(flags));
    const { outcome } = await drainPlan(cluster, plan, { reporter: view, backup });
    const subject = release ? shellWord(release) : `--manifest ${shellWord(flags.manifest ?? "")}`;
    view.say(
      ...describeOutcome(outcome, `helm finalizer-guard drain ${subject} -n ${shellWord(cluster.namespace)}`, backup),
    );
    if (flags.output === "json") {
      const result = {
        name: target.release.name,
        status: outcome.status,
        ...view.asJson(outcome),
        backup: backup?.saved ? backup.file : undefined,
      };
      printJson({ context: cluster.context, namespace: target.release.namespace, releases: [result] });
    }
    return exitCodeOf[outcome.status];
  });
}

async function targetOf(cluster: Cluster, release: string | undefined, manifest: string): Promise<Target> {
  if (!release) return manifestTarget(await readRendered(manifest), nameOfInput(manifest), cluster);
  const stored = await readRelease(release, cluster.namespace);
  // Only its history is kept, and what has its names now is someone else's.
  if (!stored || stored.status === "uninstalled") throw noSuchRelease(release, cluster);
  return releaseTarget(stored);
}
