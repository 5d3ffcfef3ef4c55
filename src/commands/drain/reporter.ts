import type { DrainEvent } from "../../drain/outcome.ts";
import type { DrainPlan } from "./plan.ts";
import type { TargetName } from "./target.ts";

/** Objects that the release does not own, and the namespace if that goes too. `first` is false for later finds. */
export interface DrainQuestion {
  type: "drain";
  others: number;
  first: boolean;
  namespace?: string;
}

/** Whoever watches a drain. Commands tell it what happens, and never print. */
export interface DrainReporter {
  started(target: TargetName): void;
  planned(plan: DrainPlan): void;
  progress(event: DrainEvent): void;
  /** Throws unless the user agrees, or need not be asked. */
  confirm(question: DrainQuestion): Promise<void>;
}
