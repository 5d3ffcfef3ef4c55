import { type DrainOptions, previewDrain } from "../../drain/drain.ts";
import type { Foresight } from "../../drain/observe/observer.ts";
import type { DrainEvent, Outcome } from "../../drain/outcome.ts";
import { lacking, type Right } from "../../kube/access.ts";
import { Backup, defaultBackupFile } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import type { Plan, Policy, ReleaseName } from "../../model/plan.ts";
import type { EnginePlan } from "./engine-plan.ts";
import { rightsToDrain } from "./permissions.ts";
import { confineToVisible } from "./visible-namespaces.ts";

export interface DrainRequest {
  /** The flags that were given. */
  policy: Partial<Policy>;
  /** A file, or false for none. Absent means a new file in this folder. */
  backup?: string | false;
  foresight?: Foresight;
  /** The user's command with these words added, for a failure that names the next one. */
  again?: (...words: string[]) => string;
}

/** What a drain from the client would do now. Making it changes nothing. */
export interface DrainPlan {
  /** For the engine, confined to what this identity may read. */
  engine: Plan;
  preview: Outcome;
  /** What the preview left of the timeout. */
  msLeft: number;
  /** What could not be understood of the release's values. */
  faults: string[];
  missingRights: Right[];
  /** That of the preview, which holds for the drain too. */
  foresight?: Foresight;
  /** The objects in full, by UID, if there is to be a backup. */
  objects?: Map<string, KubeObject>;
}

/** `laterRights` are what the steps after the drain need, so that no drain is followed by a refusal. */
export async function planDrain(
  { client, signal }: Cluster,
  { plan: unconfined, faults }: Pick<EnginePlan, "plan" | "faults">,
  request: DrainRequest,
  onEvent: (event: DrainEvent) => void,
  laterRights: Right[] = [],
): Promise<DrainPlan> {
  const engine = await confineToVisible(client, unconfined);
  const objects = wantsBackup(request) ? new Map<string, KubeObject>() : undefined;
  const deadline = Date.now() + engine.policy.timeoutSeconds * 1000;
  const preview = await previewDrain(client, engine, {
    deadline,
    signal,
    onEvent,
    onObject: collecting(objects),
    ...request.foresight,
  });
  const msLeft = deadline - Date.now();
  const missingRights = isClear(preview)
    ? await lacking(client, [...rightsToDrain(preview.assessment), ...laterRights])
    : [];
  return { engine, preview, msLeft, faults, missingRights, objects, foresight: request.foresight };
}

/** Nothing is in the way. */
export function isClear({ status }: Outcome): boolean {
  return status === "planned" || status === "drained";
}

function wantsBackup({ backup, policy }: DrainRequest): boolean {
  return backup !== false && !policy.dryRun;
}

/** Nothing is written until something is added to it. */
export function backupFor(request: DrainRequest, { name, namespace }: ReleaseName): Backup | undefined {
  return wantsBackup(request)
    ? new Backup(typeof request.backup === "string" ? request.backup : defaultBackupFile(namespace, name))
    : undefined;
}

export function collecting(objects: DrainPlan["objects"]): DrainOptions["onObject"] {
  return (
    objects &&
    // In a list of a built-in kind, the items do not say what they are.
    (({ uid, apiVersion, kind }, object) =>
      objects.set(uid, { ...object, apiVersion, kind, metadata: { ...object.metadata, managedFields: undefined } }))
  );
}
