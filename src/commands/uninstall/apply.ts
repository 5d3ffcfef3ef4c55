import { isSameRevision, readReleaseState, requireSameRevision, uninstallRelease } from "../../helm/releases.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { removeInstallations } from "../../olm/removal.ts";
import { applyDrain } from "../drain/apply.ts";
import { awaitRemoval } from "./await-removal.ts";
import { runHelm } from "./helm-uninstall.ts";
import { findLeftovers } from "./leftover-search.ts";
import { deleteNamespace, objectsIn, requireDisposable } from "./namespace.ts";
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
  const namespace = plan.steps.find((step) => step.type === "delete-namespace")?.namespace.name;
  const stored = plan.steps.find((step) => step.type === "helm-uninstall")?.stored;
  const outcome = plan.drain && (await applyDrain(cluster, plan.drain, { reporter, backup, namespace, stored }));
  const result: UninstallResult = { status: "uninstalled", outcome, pruned: [], backup };
  if (outcome && outcome.status !== "drained") return { ...result, status: outcome.status };

  const run = async (step: Step, deadline: number): Promise<Remains | undefined> => {
    switch (step.type) {
      case "remove-subscriptions": {
        if (stored) await requireSameRevision(stored);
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
        const { asked } = toPrune(result.found.leftovers, step.prune);
        if (asked.length > 0) {
          await reporter.confirm({ type: "prune", leftovers: asked });
          // What they point at may be back by now.
          result.found = await findLeftovers(client, step.search);
        }
        const agreed = asked.map(({ object }) => object.metadata.uid);
        const due = toPrune(result.found.leftovers, step.prune);
        const still = due.asked.filter(({ object }) => agreed.includes(object.metadata.uid));
        result.pruned = await prune(client, [...due.unasked, ...still], backup);
        return undefined;
      }
      case "delete-namespace": {
        const { namespace: doomed, search } = step;
        if (step.ask) await reporter.confirm({ type: "delete-namespace", name: doomed.name });
        await requireDisposable(client, doomed, [...doomed.earlier, search]);
        if (backup) backup.add(await objectsIn(client, doomed.name, [...doomed.earlier, search]));
        const left = await deleteNamespace(cluster, doomed, plan.policy.timeoutSeconds);
        return left && { type: "namespace", namespace: left };
      }
      case "remove-record": {
        const now = await readReleaseState(step.stored);
        // The same command would uninstall a release that has come under that name since.
        if (now?.status === "uninstalled" && isSameRevision(now, step.stored)) await uninstallRelease(step.stored, []);
        else if (now) reporter.progress({ type: "record-replaced", release: step.stored });
        return undefined;
      }
    }
  };
  for (const step of plan.steps) {
    const remains = await run(step, Date.now() + plan.policy.timeoutSeconds * 1000);
    if (remains) return { ...result, status: "stuck", remains };
  }
  return result;
}
