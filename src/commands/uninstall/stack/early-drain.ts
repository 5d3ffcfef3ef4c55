import type { Foresight, RemovedEarlier } from "../../../drain/observe/observer.ts";
import type { DrainEvent } from "../../../drain/outcome.ts";
import type { Cluster } from "../../../kube/cluster.ts";
import type { EnginePlan } from "../../drain/engine-plan.ts";
import { type DrainPlan, type DrainRequest, planDrain } from "../../drain/plan.ts";
import type { Target, TargetName } from "../../drain/target.ts";

/** A drain that runs before Helm removes the first release. */
export interface EarlyDrain {
  name: TargetName;
  /** The release of its operator, if that is in the stack. */
  target?: Target;
  engine: Pick<EnginePlan, "plan" | "faults">;
  foresight: Foresight;
}

/** `drained` is for judging it before the drains ahead of it have run. */
export function planEarlyDrain(
  cluster: Cluster,
  { engine, foresight }: EarlyDrain,
  request: DrainRequest,
  onEvent: (event: DrainEvent) => void,
  drained?: RemovedEarlier,
): Promise<DrainPlan> {
  const removedEarlier: RemovedEarlier = (group, object) =>
    [drained, foresight.removedEarlier].some((test) => test?.(group, object));
  return planDrain(cluster, engine, { ...request, foresight: { ...foresight, removedEarlier } }, onEvent);
}
