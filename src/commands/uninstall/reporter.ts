import type { TerminatingNamespace } from "../../diagnose/namespace-wait.ts";
import type { DrainEvent, Outcome, Status } from "../../drain/outcome.ts";
import type { Backup } from "../../kube/backup.ts";
import type { ListedObject } from "../../kube/scan.ts";
import type { ReleaseName } from "../../model/plan.ts";
import type { Obstacle } from "../../olm/removal.ts";
import type { DrainQuestion, DrainReporter } from "../drain/reporter.ts";
import type { TargetName } from "../drain/target.ts";
import type { RemainingObject } from "./await-removal.ts";
import type { HooksSkipped } from "./helm-uninstall.ts";
import type { AnyLeftover, Leftovers } from "./leftover-search.ts";

export type UninstallQuestion =
  DrainQuestion | { type: "prune"; leftovers: ListedObject[] } | { type: "delete-namespace"; name: string };

export type UninstallEvent =
  | DrainEvent
  | { type: "release-absent" | "record-replaced"; release: ReleaseName }
  | { type: "flux-reinstalls"; helmRelease: ReleaseName }
  | HooksSkipped
  | { type: "helm-log"; text: string }
  /** Of a run that finds only the wait for the namespace left to do. */
  | { type: "namespace-remains"; namespace: TerminatingNamespace };

/** What a step waited for in vain. */
export type Remains =
  | { type: "olm"; obstacles: Obstacle[] }
  | { type: "objects"; objects: RemainingObject[] }
  | { type: "namespace"; namespace: TerminatingNamespace };

export interface UninstallResult {
  status: Status | "uninstalled";
  /** Absent if an earlier run had got past the drain. */
  outcome?: Outcome;
  remains?: Remains;
  found?: Leftovers;
  pruned: AnyLeftover[];
  backup?: Backup;
}

export interface UninstallReporter extends DrainReporter {
  progress(event: UninstallEvent): void;
  confirm(question: UninstallQuestion): Promise<void>;
  finished(target: TargetName, result: UninstallResult): void;
}
