import type { Item } from "../model/item.ts";
import type { ObjectName } from "../model/kube-object.ts";
import type { Assessment } from "./decide/assess.ts";

export interface Report {
  /** The first objects that are left, each with what is known about it. */
  objects: { item: Item; evidence: string[] }[];
  total: number;
  /** Objects that were not deleted because their turn never came. */
  untouched: number;
  operators: { operator: ObjectName; state: "ready" | "not ready" | "gone"; evidence: string[] }[];
  webhooks: string[];
}

export type Status = "drained" | "planned" | "blocked" | "no-operator" | "stuck" | "interrupted";

export interface Outcome {
  status: Status;
  /** How many deletes the API server accepted. */
  deleted: number;
  /** The last look at the cluster. */
  assessment: Assessment;
  /** Objects that something creates again after each delete. */
  returning: Item[];
  report?: Report;
}

export type DrainEvent =
  | { type: "deleting"; resource: string; count: number }
  | { type: "waiting"; resources: { resource: string; left: number }[]; later: number }
  | { type: "awaiting-operator" };
