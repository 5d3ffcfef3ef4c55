import { type Outcome, exitCodeOf as ofStatus } from "../../drain/outcome.ts";
import { exitCodes } from "../../failure.ts";
import type { Item } from "../../model/item.ts";
import type { Plan } from "../../model/plan.ts";
import type { StandDownReason } from "../stand-down.ts";

/** How a run of the hook ended. */
export type Ending =
  | { type: "stood-down"; reason: StandDownReason }
  | { type: "checked" }
  /** `plan` is the one that was drained by: what a borrowed account left of the stored one. */
  | { type: "outcome"; outcome: Outcome; plan: Plan }
  | { type: "came-late" | "operator-lost"; item: Item }
  | { type: "kind-lacking"; resource: string }
  | { type: "error"; error: unknown };

export function exitCodeOf(ending: Ending): number {
  if (ending.type === "stood-down" || ending.type === "checked") return exitCodes.done;
  if (ending.type !== "outcome") return exitCodes.error;
  const { status } = ending.outcome;
  // After a dry run Helm must not go on to remove the operator.
  return status === "planned" ? exitCodes.refused : ofStatus[status];
}
