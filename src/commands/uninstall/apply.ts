import { uninstallRelease } from "../../helm/releases.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { removeInstallations } from "../../olm/removal.ts";
import { applyDrain } from "../drain/apply.ts";
import { awaitRemoval } from "./await-removal.ts";
import { runHelm } from "./helm-uninstall.ts";
import { findLeftovers } from "./leftover-search.ts";
import { deleteNamespace } from "./namespace.ts";
import type { UninstallPlan } from "./plan.ts";
import { prune, toPrune } from "./prune.ts";
import type { Remains, UninstallReporter, UninstallResult } from "./reporter.ts";
import type { Step } from "./steps.ts";

/** Drains, and runs the steps until one is stuck. */
export async function applyUninstall(
  cluster: Cluster,
  plan: UninstallPlan,
  reporter: Pick<UninstallReporter, "progress" | "confirm">,
  backup: Backup | undefined,
): Promise<UninstallResult> {
  const { client, signal } = cluster;
  const namespace = plan.steps.find((step) => step.type === "delete-namespace")?.name;
  const outcome = plan.drain && (await applyDrain(cluster, plan.drain, { reporter, backup, namespace }));
  const result: UninstallResult = { status: "uninstalled", outcome, pruned: [], backup };
  if (outcome && outcome.status !== "drained") return { ...result, status: outcome.status };

  const run = async (step: Step, deadline: number): Promise<Remains | undefined> => {
    switch (step.type) {
      case "remove-subscriptions": {
        const obstacles = await removeInstallations(client, step.installations, deadline);
        return obstacles.length > 0 ? { type: "olm", obstacles } : undefined;
      }
      case "helm-uninstall":
        signal.throwIfAborted();
        await runHelm(client, step, (event) => reporter.progress(event));
        return undefined;
      case "await-removal": {
        const objects = await awaitRemoval(cluster, step, deadline);
        return objects.length > 0 ? { type: "objects", objects } : undefined;
      }
      case "clear-leftovers": {
        result.found = await findLeftovers(client, step.search);
        const { unasked, asked } = toPrune(result.found.leftovers, step.prune);
        await prune(client, unasked, backup);
        if (asked.length > 0) await reporter.confirm({ type: "prune", leftovers: asked });
        await prune(client, asked, backup);
        result.pruned = [...unasked, ...asked];
        return undefined;
      }
      case "delete-namespace": {
        if (step.ask) await reporter.confirm({ type: "delete-namespace", name: step.name });
        const left = await deleteNamespace(cluster, step.name, plan.timeoutSeconds);
        return left && { type: "namespace", namespace: left };
      }
      case "remove-record":
        await uninstallRelease(step.release, []);
        return undefined;
    }
  };
  for (const step of plan.steps) {
    const remains = await run(step, Date.now() + plan.timeoutSeconds * 1000);
    if (remains) return { ...result, status: "stuck", remains };
  }
  return result;
}
