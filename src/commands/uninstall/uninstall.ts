import { uniqueBy } from "../../collections.ts";
import { readRelease } from "../../helm/releases.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { defaultTimeoutSeconds, type ReleaseName } from "../../model/plan.ts";
import { requireRights } from "../drain/permissions.ts";
import { backupFor, isClear } from "../drain/plan.ts";
import { noSuchRelease, releaseTarget, subscriptionTarget, type Target } from "../drain/target.ts";
import { applyUninstall } from "./apply.ts";
import { deleteNamespace, isTerminating, requireDisposable } from "./namespace.ts";
import { planUninstall } from "./plan.ts";
import type { UninstallReporter, UninstallResult } from "./reporter.ts";
import type { UninstallOptions } from "./steps.ts";

export interface UninstallRequest extends UninstallOptions {
  releases: ReleaseName[];
  /** In place of releases. */
  subscription?: ReleaseName;
}

/** Plans and applies for each target in turn, until one does not go. Returns how the last one ended. */
export async function uninstall(
  cluster: Cluster,
  request: UninstallRequest,
  reporter: UninstallReporter,
): Promise<UninstallResult["status"]> {
  const { releases, subscription, deleteNamespace: namespace } = request;
  const targets = subscription
    ? [await subscriptionTarget(cluster.client, subscription.name, subscription.namespace)]
    : await findReleases(cluster, request, reporter);
  if (targets.length === 0) return awaitEarlierDelete(cluster, request, reporter);
  if (namespace) await requireDisposable(cluster.client, namespace, releases, subscription?.name);

  let status: UninstallResult["status"] = "uninstalled";
  for (const target of targets) {
    reporter.started(target.name);
    const options = { ...request, deleteNamespace: target === targets.at(-1) ? namespace : undefined };
    const result = await uninstallOne(cluster, target, options, reporter);
    reporter.finished(target.name, result);
    status = result.status;
    if (status !== "uninstalled" && status !== "planned") break;
  }
  return status;
}

async function uninstallOne(
  cluster: Cluster,
  target: Target,
  request: UninstallRequest,
  reporter: UninstallReporter,
): Promise<UninstallResult> {
  const plan = await planUninstall(cluster, target, request, (event) => reporter.progress(event));
  const outcome = plan.drain?.preview;
  if (plan.drain) reporter.planned(plan.drain);
  requireRights(plan.drain?.missingRights ?? []);
  if (request.policy.dryRun || (outcome && !isClear(outcome)))
    return { status: outcome?.status ?? "planned", outcome, pruned: [] };
  return applyUninstall(cluster, plan, reporter, backupFor(request, request.subscription ?? target.release));
}

/** All are read first, so that a misspelt name stops the run before anything is deleted. */
async function findReleases(
  { client, context }: Cluster,
  { releases, ignoreNotFound, deleteNamespace }: UninstallRequest,
  reporter: UninstallReporter,
): Promise<Target[]> {
  const targets: Target[] = [];
  for (const release of uniqueBy(releases, ({ name, namespace }) => `${namespace}/${name}`)) {
    const stored = await readRelease(release);
    if (stored) targets.push(releaseTarget(stored));
    else if (ignoreNotFound || (deleteNamespace && (await isTerminating(client, release.namespace))))
      reporter.progress({ type: "release-absent", release });
    else throw noSuchRelease(release, context);
  }
  return targets;
}

/** The records may have gone with the namespace of a killed run. Then only the wait is left. */
async function awaitEarlierDelete(
  cluster: Cluster,
  { deleteNamespace: name, policy }: UninstallRequest,
  reporter: UninstallReporter,
): Promise<UninstallResult["status"]> {
  if (policy.dryRun) return "planned";
  if (!name || !(await isTerminating(cluster.client, name))) return "uninstalled";
  const namespace = await deleteNamespace(cluster, name, policy.timeoutSeconds ?? defaultTimeoutSeconds);
  if (namespace) reporter.progress({ type: "namespace-remains", namespace });
  return namespace ? "stuck" : "uninstalled";
}
