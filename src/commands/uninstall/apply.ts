import {
  isSameRevision,
  type ReleaseState,
  readReleaseState,
  requireSameRevision,
  uninstallRelease,
} from "../../helm/releases.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { removeInstallations } from "../../olm/removal.ts";
import { type ApplyOptions, applyDrain } from "../drain/apply.ts";
import { awaitRemoval } from "./await-removal.ts";
import { runHelm } from "./helm-uninstall.ts";
import { findLeftovers } from "./leftover-search.ts";
import { removeNamespace } from "./namespace/delete.ts";
import type { UninstallPlan } from "./plan.ts";
import { prune, toPrune } from "./prune.ts";
import type { Remains, UninstallEvent, UninstallReporter, UninstallResult } from "./reporter.ts";
import type { Step } from "./steps.ts";

/** Drains, and runs the steps until one is stuck. */
export async function applyUninstall(
  cluster: Cluster,
  plan: UninstallPlan,
  {
    reporter,
    backup,
    asked,
  }: Pick<ApplyOptions, "backup" | "asked"> & { reporter: Pick<UninstallReporter, "progress" | "confirm"> },
): Promise<UninstallResult> {
  const { client, signal } = cluster;
  const namespace = plan.steps.find((step) => step.type === "delete-namespace")?.namespace.name;
  const stored = plan.steps.find((step) => step.type === "helm-uninstall")?.stored;
  const outcome = plan.drain && (await applyDrain(cluster, plan.drain, { reporter, backup, namespace, stored, asked }));
  const result: UninstallResult = { status: "uninstalled", outcome, backup };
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
        const offered = toPrune(result.found.leftovers, step.prune).asked;
        if (offered.length > 0) {
          await reporter.confirm({ type: "prune", leftovers: offered });
          // What they point at may be back by now.
          result.found = await findLeftovers(client, step.search);
        }
        const agreed = offered.map(({ object }) => object.metadata.uid);
        const due = toPrune(result.found.leftovers, step.prune);
        const still = due.asked.filter(({ object }) => agreed.includes(object.metadata.uid));
        result.pruned = await prune(client, [...due.unasked, ...still], backup);
        return undefined;
      }
      case "delete-namespace": {
        const { namespace: doomed, search } = step;
        if (step.ask && !asked) await reporter.confirm({ type: "delete-namespace", name: doomed.name });
        const { timeoutSeconds } = plan.policy;
        const left = await removeNamespace(cluster, doomed, [...doomed.earlier, search], { backup, timeoutSeconds });
        return left && { type: "namespace", namespace: left };
      }
      case "remove-record":
        await removeRecord(step.stored, (event) => reporter.progress(event));
        return undefined;
    }
  };
  for (const step of plan.steps) {
    const remains = await run(step, Date.now() + plan.policy.timeoutSeconds * 1000);
    if (remains) return { ...result, status: "stuck", remains };
  }
  return result;
}

export async function removeRecord(
  stored: ReleaseName & ReleaseState,
  onEvent: (event: UninstallEvent) => void,
): Promise<void> {
  const now = await readReleaseState(stored);
  // The same command would uninstall a release that has come under that name since.
  if (now?.status === "uninstalled" && isSameRevision(now, stored)) await uninstallRelease(stored, []);
  else if (now) onEvent({ type: "record-replaced", release: stored });
}
