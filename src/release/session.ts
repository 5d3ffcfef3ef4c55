import type { Assessment } from "../drain/assess.ts";
import type { DrainEvent } from "../drain/outcome.ts";
import type { Plan } from "../drain/plan.ts";
import type { Client } from "../kube/client.ts";
import type { Connection } from "../kube/transport.ts";

/** One command's use of a cluster. */
export interface Session {
  client: Client;
  /** For a client that has to go on after an interrupt. */
  connection: Connection;
  context: string;
  namespace: string;
  signal: AbortSignal;
}

/** Whoever watches a run. Features tell it what happens, and never print. */
export interface Audience {
  showPlan(plan: Plan, assessment: Assessment): void;
  /** Throws unless the user agrees, or need not be asked. */
  confirm(question: string): Promise<void>;
  progress(event: DrainEvent): void;
  note(text: string): void;
}
