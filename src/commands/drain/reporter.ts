import type { Assessment } from "../../drain/decide/assess.ts";
import type { DrainEvent } from "../../drain/outcome.ts";
import type { Plan } from "../../model/plan.ts";

/** Whoever watches a run. Features tell it what happens, and never print. */
export interface Reporter {
  showPlan(plan: Plan, assessment: Assessment): void;
  /** Throws unless the user agrees, or need not be asked. */
  confirm(question: string): Promise<void>;
  progress(event: DrainEvent): void;
  note(text: string): void;
}
