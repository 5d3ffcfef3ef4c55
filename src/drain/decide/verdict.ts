import type { Holder, Item } from "../../model/item.ts";
import type { ObjectName } from "../../model/kube-object.ts";
import type { KeepPolicy, Owner } from "../../model/owner.ts";
import type { Scope } from "../../model/plan.ts";

/** `await`: it goes without a delete of ours, with its owner. `leave`: it is ours, but it cannot hang. */
export type Verdict = "delete" | "await" | "leave" | "keep" | "not-ours";

/** Why an object got its verdict. */
export type Reason =
  | { type: "keep-policy"; policy: KeepPolicy }
  | { type: "excluded-kind" | "outside-selector" | "orphaned" | "external-kind" | "outlives-upgrade" }
  | { type: "follows-owner"; owner: ObjectName }
  | { type: "owner-deleted" | "goes-with-release" | "goes-with-owners" | "already-terminating" | "owned-by-stranger" }
  | { type: "foreign-kind" | "own" | "own-unwatched" | "unsure-kind" | "unwatched" | "older" | "no-finalizer" }
  | { type: "namespace-deleted" | "others-hook" | "older-dependent" | "may-not-delete" | "not-shown-own" }
  | { type: "other-deployer" | "taken-over" | "claimed-dependent"; owner: Owner }
  | { type: "second-install" | "operator-taken-over"; operator: ObjectName }
  | { type: "names-sibling"; group: string }
  | { type: "in-scope" | "outside-scope"; scope: Scope }
  | { type: "deleted-with"; holder: Holder };

export interface Judgement {
  item: Item;
  verdict: Verdict;
  reason: Reason;
  /** The kind with which it goes: that of its topmost owner, or its own. */
  goesWith: string;
  /** It, or something that it owns, has one of the operator's finalizers. */
  hangs: boolean;
  /** It is one of the release's own objects. */
  own?: boolean;
  /** It is not ours, and older than the release. */
  older?: boolean;
  /** It is left, and Helm's deletes will take it. */
  doomed?: boolean;
  /** All of its owners go, so the garbage collector takes it. */
  ownersGo?: boolean;
  /** A carrier goes after the operator's own kinds, and what the operator runs on goes after everything. */
  late?: "carrier" | "life-support";
}

export function goes({ verdict }: Judgement): boolean {
  return verdict === "delete" || verdict === "await";
}
