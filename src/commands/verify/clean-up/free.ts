import { unique } from "../../../collections.ts";
import { Failure } from "../../../failure.ts";
import { ApiError } from "../../../kube/api-error.ts";
import { namespaces, pathOf } from "../../../kube/paths.ts";
import { takeFinalizerOff } from "../../rescue/remove-finalizer.ts";
import { applyRescue, planRescue } from "../../rescue/run-operator.ts";
import { scratchName, tearDown } from "../../rescue/scratch-namespace.ts";
import type { Sighting } from "../footprint/sighting.ts";
import type { Trial } from "../trial.ts";

/** What cannot be done this way is left to the next. */
export function orGiveUp(error: unknown): void {
  // Ctrl-C may stop a Helm of the clean-up, which has to go on.
  const stopped = error instanceof DOMException && error.name === "AbortError";
  if (!(stopped || error instanceof Failure || error instanceof ApiError)) throw error;
}

/** Runs a copy of the operator, as `rescue --chart` does, so that the finalizers clean up outside the cluster too. */
export async function runFinalizers(trial: Trial, stuck: Sighting[]): Promise<void> {
  const { client, plan, report, settleMs, timeoutMs } = trial;
  const { namespace } = plan.release;
  const place = stuck.every((one) => one.namespace === namespace) ? namespace : undefined;
  const rescue = async (): Promise<void> => {
    const planned = await planRescue(client, plan.chart.folder, { pull: {}, render: plan.render }, place);
    const ours = planned.stuck.filter(({ uid }) => stuck.some((one) => one.uid === uid));
    if (ours.length === 0 || ours.length < planned.stuck.length) return;
    report({ type: "rescuing", objects: ours });
    const onWait = (amount: number): void => report({ type: "waiting", amount });
    await applyRescue(trial, planned, Math.min(timeoutMs, 3 * settleMs) / 1000, onWait);
  };
  await rescue().catch(orGiveUp);
}

/** Removes the copy of the operator that a killed run had started. */
export async function endKilledRescue({ client, plan, footprint }: Trial): Promise<void> {
  for (const place of [plan.release.namespace, undefined]) {
    const scratch = scratchName(plan.chart.name, place);
    const created = (await client.find(pathOf(namespaces, undefined, scratch)))?.metadata.creationTimestamp;
    if (Date.parse(created ?? "") >= footprint.run.since) await tearDown(client, scratch);
  }
}

/** The last resort, as `rescue --remove-finalizer`. There is no backup, since all that is lost was made by this run. */
export async function removeFinalizers(trial: Trial, stuck: Sighting[]): Promise<void> {
  for (const finalizer of unique(stuck.flatMap(({ finalizers }) => finalizers))) {
    const objects = stuck.filter(({ finalizers }) => finalizers.includes(finalizer));
    const removed = await takeFinalizerOff(
      trial.client,
      objects.map(({ listed }) => listed),
      finalizer,
    ).catch(orGiveUp);
    if (removed) trial.report({ type: "finalizer-removed", finalizer, objects });
  }
}
