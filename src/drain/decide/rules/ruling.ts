import type { ObjectName } from "../../../model/kube-object.ts";
import type { ObjectFacts } from "../object-facts.ts";
import type { Judgement, Reason } from "../verdict.ts";

export type Ruling = Pick<Judgement, "verdict" | "reason"> &
  Partial<Pick<Judgement, "goesWith" | "own" | "older" | "late">>;

export interface VerdictRule {
  id: string;
  /** Nothing leaves the object to the next rule. */
  rule(facts: ObjectFacts): Ruling | undefined;
}

export const nameAlone = ({ kind, name, namespace }: ObjectName): ObjectName => ({ kind, name, namespace });

export const notOurs = ({ older }: ObjectFacts, reason: Reason): Ruling => ({ verdict: "not-ours", reason, older });
