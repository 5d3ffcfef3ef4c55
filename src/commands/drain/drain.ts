import { nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import type { Outcome } from "../../drain/outcome.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { type Advice, adviceFor } from "./advice.ts";
import { applyDrain } from "./apply.ts";
import { makeEnginePlan } from "./engine-plan.ts";
import { requireRights } from "./permissions.ts";
import { backupFor, type DrainRequest, isClear, planDrain } from "./plan.ts";
import { requireNoStoredDryRun } from "./policy.ts";
import type { DrainReporter } from "./reporter.ts";
import { manifestTarget, noSuchRelease, readTarget, type Target, type TargetName } from "./target.ts";

/** `namespace` is the release's, or that of manifests which name none. */
export type DrainSource = ReleaseName | { manifest: string; namespace: string };

export interface Drained {
  target: TargetName;
  outcome: Outcome;
  advice: Advice[];
  backup?: Backup;
}

/** Plans, shows the plan, and applies it unless that is all that was asked for. */
export async function drainTarget(
  cluster: Cluster,
  source: DrainSource,
  request: DrainRequest,
  reporter: DrainReporter,
): Promise<Drained> {
  const target = await targetOf(cluster, source);
  reporter.started(target.name);
  const engine = await makeEnginePlan(cluster.client, target, request.policy);
  const plan = await planDrain(cluster, engine, request, (event) => reporter.progress(event));
  reporter.planned(plan);
  requireNoStoredDryRun(plan.engine.policy, request.policy, request.again);
  requireRights(plan.missingRights);
  const backup = backupFor(request, { name: target.release.name, namespace: source.namespace });
  const outcome =
    request.policy.dryRun || !isClear(plan.preview)
      ? plan.preview
      : await applyDrain(cluster, plan, { reporter, backup, stored: target.stored });
  return { target: target.name, outcome, advice: await adviceFor(cluster.client, outcome, { target }), backup };
}

async function targetOf({ client, context }: Cluster, source: DrainSource): Promise<Target> {
  if ("manifest" in source)
    return manifestTarget(await readRendered(source.manifest), nameOfInput(source.manifest), source.namespace);
  const target = await readTarget(client, source);
  // Only its history is kept, and what has its names now is someone else's.
  if (!target || target.stored?.status === "uninstalled") throw noSuchRelease(source, context);
  return target;
}
