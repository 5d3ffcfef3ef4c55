import { exitCodeOf } from "../../drain/messages.ts";
import type { Outcome } from "../../drain/outcome.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { uninstallRelease } from "../../helm/releases.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { Policy } from "../../model/plan.ts";
import { type Installation, removeInstallations } from "../../olm/installation.ts";
import { bundleOf, goesWithCsv } from "../../olm/leftovers.ts";
import { count } from "../../text.ts";
import { type Drained, drainPlan } from "../drain/apply.ts";
import { makePlan, type Planned } from "../drain/engine-plan.ts";
import { rightsToUninstall } from "../drain/permissions.ts";
import type { Reporter } from "../drain/reporter.ts";
import type { Target } from "../drain/target.ts";
import { awaitRemains } from "./await-removal.ts";
import { type HelmFlags, runHelm } from "./helm-uninstall.ts";
import { type Audit, audit } from "./leftover-search.ts";
import { deleteNamespace } from "./namespace.ts";
import { prune } from "./prune.ts";

export interface UninstallOptions extends HelmFlags {
  policy: Partial<Policy>;
  keepHistory?: boolean;
  ignoreNotFound?: boolean;
  prune?: boolean;
  deleteNamespace?: boolean;
  backup?: Backup;
  reporter: Reporter;
}

export interface Uninstalled {
  exitCode: number;
  /** Absent if an earlier run had got past the drain. */
  outcome?: Outcome;
  /** What did not go after the drain. */
  remains: string[];
  audit?: Audit;
}

/** Drains, uninstalls, waits and audits. Helm's record goes last, so that a second run can take up at any step. */
export async function uninstall(cluster: Cluster, target: Target, options: UninstallOptions): Promise<Uninstalled> {
  const { client, signal } = cluster;
  const { reporter, backup } = options;
  const planned = await makePlan(cluster, target, options.policy);
  const resumed = target.stored?.status === "uninstalled";
  const { plan } = planned;
  // An operator of that name may have been subscribed to since.
  const installations: Installation[] = resumed
    ? planned.installations.map(({ planned: operator }) => ({ planned: operator, versions: [] }))
    : planned.installations;
  if (!target.stored && installations.every(({ subscription, versions }) => !subscription && versions.length === 0)) {
    // Only a killed run leaves what OLM made and nothing else.
    const { leftovers } = await audit(client, { target, plan, installations, bundle: [] });
    if (leftovers.length === 0 && !options.ignoreNotFound) {
      throw new Failure(
        `there is no ${target.title} in namespace ${cluster.namespace}, and no CSV of that package`,
        "List them with: kubectl get subscriptions.operators.coreos.com -A",
      );
    }
  }
  const drained = resumed ? undefined : await drainFirst(cluster, target, planned, options);
  const outcome = drained?.outcome;
  if (plan.policy.dryRun || (outcome && outcome.status !== "drained"))
    return { exitCode: outcome ? exitCodeOf[outcome.status] : exitCodes.done, outcome, remains: [] };

  const deadline = (): number => Date.now() + plan.policy.timeoutSeconds * 1000;
  const stuck = (remains: string[], found?: Audit): Uninstalled => ({
    exitCode: exitCodes.stuck,
    outcome,
    remains,
    audit: found,
  });
  const bundle = (await Promise.all(installations.map((installation) => bundleOf(client, installation)))).flat();
  const inOlm = await removeInstallations(client, installations, deadline());
  if (inOlm.length > 0) return stuck(inOlm);
  signal.throwIfAborted();
  if (target.stored && !resumed) await runHelm(client, target, options, plan.policy.timeoutSeconds, reporter);
  const operators = options.cascade === "orphan" ? [] : (drained?.first.snapshot.operators ?? []);
  const remains = await awaitRemains(cluster, target, operators, deadline());
  if (remains.length > 0) return stuck(remains);

  const found = await audit(client, { target, plan, first: drained?.first, installations, bundle });
  const provable = found.leftovers.filter(({ doubt }) => !doubt);
  await prune(client, provable.filter(goesWithCsv), backup);
  const rest = options.prune ? provable.filter(({ pruned }) => !pruned) : [];
  if (rest.length > 0)
    await reporter.confirm(
      `Delete ${count(rest.length, "leftover")} (${rest.map(({ object }) => `${object.kind} ${object.metadata.name}`).join(", ")})?`,
    );
  await prune(client, rest, backup);

  if (resumed && options.deleteNamespace)
    await reporter.confirm(`Delete namespace ${cluster.namespace} with all that is in it?`);
  const namespaceLeft = options.deleteNamespace ? await deleteNamespace(cluster, deadline()) : [];
  if (namespaceLeft.length > 0) return stuck(namespaceLeft, found);
  if (target.stored && !options.keepHistory && !options.deleteNamespace) await uninstallRelease(target.release, []);
  return { exitCode: exitCodes.done, outcome, remains: [], audit: found };
}

async function drainFirst(
  cluster: Cluster,
  target: Target,
  { plan, installations }: Planned,
  options: UninstallOptions,
): Promise<Drained> {
  const { namespace } = cluster;
  const laterRights = await rightsToUninstall(cluster.client, target, installations);
  if (!options.deleteNamespace) return drainPlan(cluster, plan, { ...options, laterRights });
  return drainPlan(
    cluster,
    { ...plan, exact: { namespaces: [...(plan.exact?.namespaces ?? []), namespace] } },
    {
      ...options,
      laterRights: [...laterRights, { verb: "delete", resource: "namespaces", namespace, name: namespace }],
      laterQuestion: `namespace ${namespace} with all that is in it`,
    },
  );
}
