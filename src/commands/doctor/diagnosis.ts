import { distinct, groupBy } from "../../collections.ts";
import type { Evidence } from "../../diagnose/evidence.ts";
import type { StuckHook } from "../../diagnose/stored-hooks.ts";
import type { DeadWebhook } from "../../diagnose/webhooks.ts";
import type { NameWithFinalizers, ObjectName, ServiceName } from "../../model/kube-object.ts";
import type { ReleaseName } from "../../model/plan.ts";

/** Each `type` is a `cause` of doctor's JSON. */
export type Cause =
  /** `extension` is the ClusterExtension for which OLM had installed it. */
  | { type: "operator-gone"; finalizer: string; extension?: string }
  | { type: "unserved-finalizer" | "namespace-finalizer"; finalizer: string }
  | { type: "operator-not-ready"; operator: ObjectName; namespaceTerminating: boolean }
  | { type: "finalizer-failing"; finalizers: string[] }
  | { type: "dead-webhook"; dead: DeadWebhook }
  | { type: "dead-conversion-webhook"; resource: string; service?: ServiceName }
  | { type: "dead-api-service" | "crd-terminating"; name: string }
  | ({ type: "release-uninstalling" | "hook-failed" } & ReleaseName)
  | { type: "unknown"; of: "namespace" | "objects" }
  | { type: "leftover-stand-down"; ofRelease: boolean }
  | { type: "namespace-guard" | "leftover-policy" | "leftover-rescue" };

/** A command that shows more. */
export type Examination =
  { type: "describe"; resource: string; name: string; namespace?: string } | { type: "logs"; operator: ObjectName };

/** A `namespace` that is absent means the whole cluster. */
export type Repair =
  | Examination
  | { type: "clear-condition"; examination: Examination }
  | { type: "repair-operator" | "start-operator"; operator: ObjectName }
  | { type: "reinstall-first" | "reinstall-to-convert" }
  | { type: "rescue-chart" | "rescue-once-deleted" | "rescue-without-olm"; namespace?: string }
  | { type: "remove-finalizer" | "remove-retired" | "remove-unclaimed"; finalizer: string; namespace?: string }
  /** `revivable` says whether a pod could still start behind its Service. */
  | { type: "delete-api-service" | "delete-webhook"; name: string; revivable: boolean }
  | { type: "stop-converting" | "list-objects"; name: string }
  /** `dryRun` is the release's own setting, which the command has to override. */
  | { type: "finish-uninstall" | "finish-without-hooks" | "drain-for-deployer"; release: ReleaseName; dryRun: boolean }
  | { type: "disable-hooks"; helmRelease: ReleaseName }
  | { type: "roll-back"; release: ReleaseName; revision: string }
  | { type: "lift-guard" | "delete-policies"; guard: string }
  | { type: "delete"; resource: string; name: string; namespace?: string };

export interface Diagnosis {
  cause: Cause;
  /** `later` will hang something one day. A `note` does no harm, and leaves the exit code alone. */
  level: "stuck" | "later" | "note";
  objects: NameWithFinalizers[];
  evidence: Evidence[];
  hooks?: StuckHook[];
  /** The best first. */
  repair: Repair[];
}

const mostListed = 12;

/** Diagnoses with one cause and one level become one. */
export function merged(diagnoses: Diagnosis[]): Diagnosis[] {
  const levels = ["stuck", "later", "note"];
  return [...groupBy(diagnoses, ({ cause, level }) => JSON.stringify([cause, level])).values()]
    .map((group) => ({
      ...(group[0] as Diagnosis),
      objects: group.flatMap(({ objects }) => objects),
      evidence: distinct(group.flatMap(({ evidence }) => evidence)).slice(0, mostListed),
      repair: distinct(group.flatMap(({ repair }) => repair)).slice(0, mostListed),
    }))
    .sort((a, b) => levels.indexOf(a.level) - levels.indexOf(b.level));
}
