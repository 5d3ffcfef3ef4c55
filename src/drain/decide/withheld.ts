import { sameOwner } from "../../model/owner.ts";
import type { ObjectFacts } from "./object-facts.ts";
import type { Ruling } from "./rules/ruling.ts";
import type { Judgement } from "./verdict.ts";

/** Takes back a delete that a borrowed account may not make, or cannot justify. If the object would hang, it blocks. */
export function withhold({ plan: { rights }, item, recorded, snapshot }: ObjectFacts): Ruling | undefined {
  if (!rights || item.terminating) return undefined;
  const shown = recorded === "deleted" && (rights.only === "recorded" || sameOwner(item.deployedBy, snapshot.ours));
  if (rights.only && !shown) return { verdict: "leave", reason: { type: "not-shown-own" } };
  const allowed = rights.delete[item.resource]?.some((place) => !place || place === item.namespace);
  return allowed ? undefined : { verdict: "leave", reason: { type: "may-not-delete" } };
}

export function isWithheld({ reason: { type } }: Judgement): boolean {
  return type === "not-shown-own" || type === "may-not-delete";
}
