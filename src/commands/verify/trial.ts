import type { Client } from "../../kube/client.ts";
import type { Item } from "../../model/item.ts";
import type { Footprint } from "./footprint/footprint.ts";
import type { VerifyPlan } from "./plan.ts";

export type VerifyEvent =
  | { type: "earlier-run" | "killed-run" | "awaiting-operator" | "uninstalling" | "cleaning-up" }
  | { type: "installing"; namespace: string }
  | { type: "samples"; amount: number }
  | { type: "taken-on" | "rescuing"; objects: Item[] }
  | { type: "finalizer-removed"; finalizer: string; objects: Item[] }
  | { type: "experiment"; without: string[]; kind: string; finished: boolean }
  | { type: "waiting"; amount: number };

export interface Patience {
  /** For each step: the install, the operator's start, the uninstall, and what follows it. */
  timeoutMs: number;
  /** For how long nothing has to change before the cluster counts as at rest. */
  settleMs: number;
}

/** One install of the chart, and what its steps share. */
export interface Trial extends Patience {
  client: Client;
  /** Absent while cleaning up, which Ctrl-C does not stop. */
  signal?: AbortSignal;
  plan: VerifyPlan;
  footprint: Footprint;
  report: (event: VerifyEvent) => void;
}
