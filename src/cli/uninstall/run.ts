import { noSuchRelease, releaseTarget, subscriptionTarget, type Target } from "../../commands/drain/target.ts";
import { uninstall } from "../../commands/uninstall/apply.ts";
import type { HelmFlags } from "../../commands/uninstall/helm-uninstall.ts";
import { deleteNamespace, isTerminating, requireDisposable } from "../../commands/uninstall/namespace.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { readRelease } from "../../helm/releases.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { defaultTimeoutSeconds } from "../../model/plan.ts";
import { shellWord } from "../../text.ts";
import { withCluster } from "../connect.ts";
import { describeOutcome, headline } from "../drain/text.ts";
import { DrainView } from "../drain/view.ts";
import { backupOf, type DrainFlags, wishesOf } from "../flags/drain-flags.ts";
import { note, printJson } from "../output/print.ts";
import { auditAsJson, describeRest } from "./text.ts";

interface Flags extends DrainFlags, HelmFlags {
  subscription?: string;
  keepHistory?: boolean;
  ignoreNotFound?: boolean;
  prune?: boolean;
  deleteNamespace?: boolean;
}

export async function run(releases: string[], flags: Flags): Promise<number> {
  if ((releases.length === 0) === !flags.subscription)
    throw new Failure("uninstall takes either releases or --subscription", "Give one of the two.");
  return withCluster(async (cluster) => {
    const results: object[] = [];
    try {
      return await uninstallAll(cluster, releases, flags, results);
    } finally {
      if (flags.output === "json")
        printJson({ context: cluster.context, namespace: cluster.namespace, releases: results });
    }
  });
}

async function uninstallAll(cluster: Cluster, releases: string[], flags: Flags, results: object[]): Promise<number> {
  const targets = flags.subscription
    ? [await subscriptionTarget(flags.subscription, cluster)]
    : await findReleases(cluster, releases, flags);
  if (flags.deleteNamespace && targets.length > 0) await requireDisposable(cluster, releases, flags.subscription);
  for (const target of targets) {
    const view = new DrainView(cluster, flags);
    const name = flags.subscription ?? target.release.name;
    const backup = backupOf(flags, cluster, name);
    view.say(headline(cluster, target.title));
    const last = target === targets.at(-1);
    const result = await uninstall(cluster, target, {
      ...flags,
      policy: wishesOf(flags),
      deleteNamespace: flags.deleteNamespace && last,
      backup,
      reporter: view,
    });
    const command = `helm finalizer-guard uninstall ${flags.subscription ? "--subscription " : ""}${shellWord(name)} -n ${shellWord(cluster.namespace)}`;
    view.say(
      ...(result.outcome ? describeOutcome(result.outcome, command, backup) : []),
      ...describeRest(result, target, cluster, flags),
    );
    const status =
      result.remains.length > 0
        ? "stuck"
        : result.exitCode === exitCodes.done && !flags.dryRun
          ? "uninstalled"
          : (result.outcome?.status ?? "planned");
    results.push({
      name,
      status,
      ...view.asJson(result.outcome),
      remains: result.remains,
      ...auditAsJson(result.audit),
      backup: backup?.saved ? backup.file : undefined,
    });
    if (result.exitCode !== exitCodes.done) return result.exitCode;
  }
  // The record went with the namespace of a killed run, and only the wait is left.
  const resumed =
    targets.length === 0 &&
    flags.deleteNamespace &&
    !flags.dryRun &&
    (await isTerminating(cluster.client, cluster.namespace));
  const left = resumed
    ? await deleteNamespace(cluster, Date.now() + (flags.timeout ?? defaultTimeoutSeconds) * 1000)
    : [];
  note(...left);
  return left.length > 0 ? exitCodes.stuck : exitCodes.done;
}

/** All are read first, so that a misspelt name stops the run before anything is deleted. */
async function findReleases(cluster: Cluster, names: string[], flags: Flags): Promise<Target[]> {
  const targets: Target[] = [];
  for (const name of new Set(names)) {
    const stored = await readRelease(name, cluster.namespace);
    if (stored) targets.push(releaseTarget(stored));
    else if (
      flags.ignoreNotFound ||
      (flags.deleteNamespace && (await isTerminating(cluster.client, cluster.namespace)))
    )
      note(`release ${name} is not there`);
    else throw noSuchRelease(name, cluster);
  }
  return targets;
}
