import { readFileSync } from "node:fs";
import { Failure } from "../failure.ts";
import { type Plan, planVersion } from "../model/plan.ts";

/** What the chart's templates write beside the engine. */
export interface HookPlan extends Plan {
  hook: { standDown: string; argocd: boolean; revision: number };
}

export function readPlan(file: URL): HookPlan {
  const plan = JSON.parse(readFileSync(file, "utf8")) as HookPlan;
  if (plan.version !== planVersion) {
    throw new Failure(`unknown plan version ${plan.version}`, "Inject again.");
  }
  return plan;
}
