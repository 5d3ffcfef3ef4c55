import { uniqueBy } from "../../collections.ts";
import { goes } from "../../drain/decide/verdict.ts";
import type { RemovedEarlier } from "../../drain/observe/observer.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { defaultTimeoutSeconds, type ReleaseName } from "../../model/plan.ts";
import type { ReleaseRecord } from "../../model/record.ts";
import { requireRights } from "../drain/permissions.ts";
import { backupFor, isClear } from "../drain/plan.ts";
import { requireNoStoredDryRun } from "../drain/policy.ts";
import { noSuchRelease, readTarget, recordOf, subscriptionTarget, type Target } from "../drain/target.ts";
import { applyUninstall } from "./apply.ts";
import { deleteNamespace, isTerminating, type NamespaceToDelete, requireDisposable } from "./namespace.ts";
import { planUninstall, type UninstallPlan } from "./plan.ts";
import type { UninstallReporter, UninstallResult } from "./reporter.ts";
import type { UninstallOptions } from "./steps.ts";

export interface UninstallRequest extends Omit<UninstallOptions, "namespace"> {
  releases: ReleaseName[];
  /** In place of releases. */
  subscription?: ReleaseName;
  /** The namespace to delete last. */
  deleteNamespace?: string;
}

type Ending = UninstallResult["status"];

/** Judges all targets, and then plans and applies for each in turn, until one does not go. Returns how the last one ended. */
export async function uninstall(
  cluster: Cluster,
  request: UninstallRequest,
  reporter: UninstallReporter,
): Promise<Ending> {
  const { client } = cluster;
  const { subscription, deleteNamespace: name } = request;
  const uid = name && (await client.find(pathOf(namespaces, undefined, name)))?.metadata.uid;
  const targets = subscription
    ? [await subscriptionTarget(client, subscription.name, subscription.namespace)]
    : await findReleases(cluster, request, reporter);
  const namespace: NamespaceToDelete | undefined = name ? { name, uid, targets, earlier: [] } : undefined;
  if (targets.length === 0) return awaitEarlierDelete(cluster, namespace, request, reporter);
  if (namespace) await requireDisposable(client, namespace);

  const planFor = (target: Target, removedEarlier?: RemovedEarlier): Promise<UninstallPlan> => {
    const options = { ...request, removedEarlier, namespace: target === targets.at(-1) ? namespace : undefined };
    return planUninstall(cluster, target, options, (event) => reporter.progress(event));
  };
  /** Shows a plan. Returns the ending if it is not to be applied. */
  const present = (target: Target, { drain, policy }: UninstallPlan): Ending | undefined => {
    if (drain) reporter.planned(drain);
    requireNoStoredDryRun(policy, request.policy);
    requireRights(drain?.missingRights ?? []);
    const outcome = drain?.preview;
    if (!policy.dryRun && (!outcome || isClear(outcome))) return undefined;
    const status = outcome?.status ?? "planned";
    reporter.finished(target.name, { status, outcome, pruned: [] });
    return status;
  };

  if (targets.length > 1) {
    const removed = { uids: new Set<string>(), records: [] as ReleaseRecord[] };
    for (const target of targets) {
      const plan = await planFor(target, removed);
      const { drain, policy } = plan;
      if (policy.dryRun || (drain && (!isClear(drain.preview) || drain.missingRights.length > 0))) {
        reporter.started(target.name);
        const ending = present(target, plan);
        if (ending && ending !== "planned") return ending;
      }
      for (const judgement of drain?.preview.assessment.judgements ?? [])
        if (goes(judgement) || judgement.doomed) removed.uids.add(judgement.item.uid);
      if (drain) removed.records.push(recordOf(target));
    }
    if (request.policy.dryRun) return "planned";
  }

  for (const target of targets) {
    reporter.started(target.name);
    const plan = await planFor(target);
    const ending = present(target, plan);
    if (ending) return ending;
    const { via } = recordOf(target);
    if (via) reporter.progress({ type: "flux-reinstalls", helmRelease: via });
    const result = await applyUninstall(cluster, plan, reporter, backupFor(request, subscription ?? target.release));
    reporter.finished(target.name, result);
    if (result.status !== "uninstalled") return result.status;
    for (const step of plan.steps) if (step.type === "clear-leftovers") namespace?.earlier.push(step.search);
  }
  return "uninstalled";
}

/** All are read first, so that a misspelt name stops the run before anything is deleted. */
async function findReleases(
  { client, context }: Cluster,
  { releases, ignoreNotFound, deleteNamespace }: UninstallRequest,
  reporter: UninstallReporter,
): Promise<Target[]> {
  const targets: Target[] = [];
  for (const release of uniqueBy(releases, ({ name, namespace }) => `${namespace}/${name}`)) {
    const target = await readTarget(client, release);
    if (target) targets.push(target);
    else if (ignoreNotFound || (deleteNamespace && (await isTerminating(client, release.namespace))))
      reporter.progress({ type: "release-absent", release });
    else throw noSuchRelease(release, context);
  }
  return targets;
}

/** The records may have gone with the namespace of a killed run. Then only the wait is left. */
async function awaitEarlierDelete(
  cluster: Cluster,
  doomed: NamespaceToDelete | undefined,
  { policy }: UninstallRequest,
  reporter: UninstallReporter,
): Promise<Ending> {
  if (policy.dryRun) return "planned";
  if (!doomed || !(await isTerminating(cluster.client, doomed.name))) return "uninstalled";
  const namespace = await deleteNamespace(cluster, doomed, policy.timeoutSeconds ?? defaultTimeoutSeconds);
  if (namespace) reporter.progress({ type: "namespace-remains", namespace });
  return namespace ? "stuck" : "uninstalled";
}
