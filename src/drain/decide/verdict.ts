import type { Item } from "../../model/item.ts";
import type { ObjectName } from "../../model/kube-object.ts";
import type { KeepPolicy, Owner } from "../../model/owner.ts";
import type { Scope } from "../../model/plan.ts";
import type { Holder } from "./snapshot.ts";

/** `await`: it goes without a delete of ours, with its owner. `leave`: it is ours, but it cannot hang. */
export type Verdict = "delete" | "await" | "leave" | "keep" | "not-ours";

/** Why an object got its verdict. */
export type Reason =
  | { type: "keep-policy"; policy: KeepPolicy }
  | { type: "excluded-kind" | "outside-selector" }
  | { type: "follows-controller"; controller: ObjectName }
  | { type: "controller-deleted" | "controlled-by-operator" | "already-terminating" | "controlled-by-stranger" }
  | { type: "foreign-kind" | "own" | "own-unwatched" | "unsure-kind" | "unwatched" | "older" | "no-finalizer" }
  | { type: "other-deployer"; owner: Owner }
  | { type: "second-install"; operator: ObjectName }
  | { type: "in-scope" | "outside-scope"; scope: Scope }
  | { type: "deleted-with"; holder: Holder };

export interface Judgement {
  item: Item;
  verdict: Verdict;
  reason: Reason;
  /** The kind with which it goes: that of its topmost controller, or its own. */
  goesWith: string;
  /** It, or something that it owns, has a finalizer. */
  hangs: boolean;
  /** It is one of the release's own objects. */
  own?: boolean;
  /** It is not ours, and older than the operator. */
  older?: boolean;
}

export function goes({ verdict }: Judgement): boolean {
  return verdict === "delete" || verdict === "await";
}
