import { Failure } from "../failure.ts";
import type { OlmReason } from "./leftovers.ts";
import type { Obstacle } from "./removal.ts";

export function describeObstacle({ type, name }: Obstacle): string {
  return type === "install-plan-running"
    ? `InstallPlan ${name} is still installing, and would bring the CSV back`
    : `ClusterServiceVersion ${name} is still there; OLM has not run its finalizer`;
}

export function obstacleAsFailure(obstacle: Obstacle): Failure {
  return new Failure(describeObstacle(obstacle), "Check that OLM's pods are running.");
}

export function describeOlmReason(reason: OlmReason): string {
  return reason.type === "made-for-csv" ? `OLM made it for CSV ${reason.csv}` : "it came with the operator's bundle";
}
