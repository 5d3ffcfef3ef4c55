import { readFileSync } from "node:fs";
import { Failure } from "../failure.ts";
import { type HookPlan, planVersion } from "../model/plan.ts";

export function readPlan(file: string): HookPlan {
  const plan = JSON.parse(readFileSync(file, "utf8")) as HookPlan;
  if (plan.version !== planVersion) {
    throw new Failure(`unknown plan version ${plan.version}`, "Inject the chart again.");
  }
  return plan;
}
