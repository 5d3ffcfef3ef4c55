import type { Item } from "../../model/item.ts";
import type { OwnerReference } from "../../model/kube-object.ts";
import type { Operator } from "../../model/operator.ts";
import type { Plan, PlannedKind } from "../../model/plan.ts";
import type { RecordedAs } from "../../model/record.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Judgement } from "./verdict.ts";

/** What becomes of one of an object's owners. */
export interface OwnerFacts {
  reference: OwnerReference;
  /** `goes` in the drain, is `doomed` by Helm, is `left` although it is ours, is `spared`, or is not known. */
  fate: "goes" | "doomed" | "left" | "spared" | "stranger";
  /** Absent if it is not in the snapshot. */
  judgement?: Judgement;
  /** The kind with which it goes, or went in an earlier round. */
  goesWith?: string;
}

/** All that a rule may know about one object. */
export interface ObjectFacts {
  item: Item;
  plan: Plan;
  snapshot: Snapshot;
  /** Absent for a carrier or a bystander. */
  kind?: PlannedKind;
  recorded?: RecordedAs;
  /** The release deployed it. */
  own: boolean;
  /** It, or something that it owns, has one of the operator's finalizers. */
  hangs: boolean;
  /** Something that it owns has to be awaited, whoever serves its finalizer. */
  ownsHeld: boolean;
  /** The release's operators that watch it. */
  operators: Operator[];
  /** It was there before the release. */
  older: boolean;
  /** It lies in the release's namespace, or in that of one of those operators. */
  nearby: boolean;
  /** Its controller comes first. */
  owners: OwnerFacts[];
  /** It is a part that its owner made. Operators often leave `controller` unset on built-in objects. */
  isPart: boolean;
  /** An earlier round or run saw it lose its owner to `--cascade=orphan`. */
  wasOrphaned: boolean;
}

/** Whether there are owners, and each has one of these fates. */
export function ownersAll({ owners }: Pick<ObjectFacts, "owners">, ...fates: OwnerFacts["fate"][]): boolean {
  return owners.length > 0 && owners.every(({ fate }) => fates.includes(fate));
}
