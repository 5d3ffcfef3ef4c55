import type { StuckReport } from "../diagnose/stuck-report.ts";
import { exitCodes } from "../failure.ts";
import type { Item } from "../model/item.ts";
import type { Assessment } from "./decide/assess.ts";

/** `planned`: nothing is in the way, and the deletes are still to come. */
export type Status = "drained" | "planned" | "blocked" | "no-operator" | "stuck" | "interrupted";

export const exitCodeOf: Record<Status, number> = {
  drained: exitCodes.done,
  planned: exitCodes.done,
  blocked: exitCodes.refused,
  "no-operator": exitCodes.refused,
  stuck: exitCodes.stuck,
  interrupted: exitCodes.interrupted,
};

/** One look at the cluster, and what was decided from it. */
export interface Look {
  assessment: Assessment;
  endedAt: number;
  tookMs: number;
  requests: number;
}

/** How a drain ended, with its last look. */
export interface Outcome extends Look {
  status: Status;
  /** How many deletes the API server accepted. */
  deleted: number;
  /** Objects that something creates again after each delete. */
  returning: Item[];
  report?: StuckReport;
}

export type DrainEvent =
  | { type: "deleting"; resource: string; count: number }
  | { type: "waiting"; resources: { resource: string; left: number }[]; later: number }
  | { type: "awaiting-operator" };
