import { distinct, groupBy } from "../../collections.ts";
import type { Evidence } from "../../diagnose/evidence.ts";
import type { DeadWebhook } from "../../diagnose/webhooks.ts";
import type { NameWithFinalizers, ObjectName, ServiceName } from "../../model/kube-object.ts";
import type { ReleaseName } from "../../model/plan.ts";

/** Each `type` is a `cause` of doctor's JSON. */
export type Cause =
  | { type: "operator-gone" | "unserved-finalizer"; finalizer: string }
  | { type: "operator-not-ready"; operator: ObjectName; namespaceTerminating: boolean }
  | { type: "finalizer-failing"; finalizers: string[] }
  | { type: "dead-webhook"; dead: DeadWebhook }
  | { type: "dead-conversion-webhook"; resource: string; service?: ServiceName }
  | { type: "dead-api-service" | "crd-terminating" | "release-uninstalling" | "hook-failed"; name: string }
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
  | { type: "repair-operator"; operator: ObjectName }
  | { type: "reinstall-first" | "reinstall-to-convert" | "rescue-crd" }
  | { type: "rescue-chart"; namespace?: string }
  | { type: "remove-finalizer"; finalizer: string; namespace?: string }
  | { type: "revive-api-service" | "revive-webhook" | "stop-converting" | "list-objects"; name: string }
  | { type: "finish-uninstall" | "drain-for-deployer"; release: ReleaseName }
  | { type: "roll-back"; release: ReleaseName; revision: string }
  | { type: "lift-guard" | "delete-policies"; guard?: string }
  | { type: "delete"; resource: string; name: string; namespace?: string };

export interface Diagnosis {
  cause: Cause;
  /** `later` will hang something one day. A `note` does no harm, and leaves the exit code alone. */
  level: "stuck" | "later" | "note";
  objects: NameWithFinalizers[];
  evidence: Evidence[];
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
