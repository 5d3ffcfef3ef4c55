import type { DeadWebhook } from "../../diagnose/webhooks.ts";
import type { Harm } from "../../drain/decide/blockers.ts";
import type { StandDownReason } from "../../hook/stand-down.ts";
import type { Item } from "../../model/item.ts";
import type { ObjectName } from "../../model/kube-object.ts";
import type { ReleaseName } from "../../model/plan.ts";
import type { HookFault } from "./hook-faults.ts";
import type { Removal } from "./remedy.ts";

/** How a plain `helm uninstall` would end. `unknown` is for a release in which nothing was found, and not all was seen. */
export type Result = "clean" | "hangs" | "destroys" | "refused" | "fails" | "unknown";

/** Why an object's finalizer would not run. */
export type HangCause =
  { type: "operator-goes" | "no-operator" | "stuck-already" } | { type: "unordered"; needed: string };

/** Why the guard's hook fails on purpose, beyond a harm. */
export type Refusal =
  | { type: "dry-run" }
  | { type: "no-operator" | "came-late" | "operator-lost"; item: Item }
  | { type: "kind-lacking"; resource: string }
  | { type: "failure"; message: string };

/** Why an uninstall would not end clean. */
export type Finding =
  | { type: "terminating"; item: Item; cause: HangCause }
  | { type: "stranded" | "destroyed" | "guard-prevents"; harm: Harm }
  | { type: "guard-refuses"; refusal: Refusal }
  | { type: "hook"; fault: HookFault }
  | { type: "not-served"; object: ObjectName; apiVersion: string }
  | { type: "record-elsewhere"; object: ObjectName; storedIn: string }
  | { type: "own-webhook" | "dead-webhook"; object: ObjectName; dead: DeadWebhook };

/** What is worth knowing, and would not change the result or is not sure to. */
export type Warning =
  | Finding
  | { type: "kept-without-operator" | "already-terminating"; item: Item }
  | { type: "operator-stays"; operator: ObjectName }
  | { type: "not-rehearsed"; hook: ObjectName; message: string };

/** What could not be seen, and might change the result. */
export type Unseen =
  | { type: "error"; error: unknown }
  | { type: "lists"; what: string[] }
  | { type: "own-hook"; hook: ObjectName; items: Item[] }
  | { type: "rehearsal"; hook: ObjectName; message: string };

/** What one look adds to a prediction. */
export interface Remarks {
  findings: Finding[];
  warnings: Warning[];
  unseen: Unseen[];
}

export function joined(...all: Partial<Remarks>[]): Remarks {
  return {
    findings: all.flatMap(({ findings = [] }) => findings),
    warnings: all.flatMap(({ warnings = [] }) => warnings),
    unseen: all.flatMap(({ unseen = [] }) => unseen),
  };
}

/** What the release's guard would do. `off`: the chart has one, and this revision has no hook. */
export type GuardAction =
  | { type: "none" | "off" | "refuses" | "dry-run" | "cannot-run" | "unknown" }
  | { type: "drains"; objects: number }
  | { type: "stands-down"; reason: StandDownReason };

export interface Prediction extends Remarks {
  /** Where it is installed, if its record could be read. */
  release: ReleaseName;
  storedIn?: string;
  status?: string;
  revision?: number;
  guard: GuardAction;
  /** Only with a finding. */
  removal?: Removal;
}

/** What a finding makes of the uninstall, and when: at a pre-delete hook, before Helm's first delete, or later. */
function effectOf(finding: Finding): [order: number, result: Result] {
  switch (finding.type) {
    case "guard-prevents":
    case "guard-refuses":
      return [1, "refused"];
    case "hook": {
      const { event, cause } = finding.fault;
      // Helm gives up at once on a hook that it cannot create, and waits for a pod that never comes.
      const uncreated =
        ["invalid", "namespace-closed", "not-served", "exists", "crashes-flux"].includes(cause.type) ||
        (cause.type === "refused" && cause.what === "hook") ||
        (cause.type === "need-deleted" && cause.need.kind === "Namespace");
      return [event === "pre-delete" ? 2 : 6, uncreated ? "fails" : "hangs"];
    }
    case "not-served":
    case "record-elsewhere":
      return [3, "fails"];
    case "destroyed":
      return [4, "destroys"];
    case "own-webhook":
    case "dead-webhook":
      return [5, "fails"];
    case "terminating":
    case "stranded":
      return [6, "hangs"];
  }
}

/** The one that decides the result comes first. */
export function inOrder(findings: Finding[]): Finding[] {
  return findings.toSorted((one, other) => effectOf(one)[0] - effectOf(other)[0]);
}

export function resultOf({ findings, unseen }: Remarks): Result {
  const [first] = inOrder(findings);
  if (first) return effectOf(first)[1];
  return unseen.length > 0 ? "unknown" : "clean";
}
