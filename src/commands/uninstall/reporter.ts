import type { TerminatingNamespace } from "../../diagnose/namespace-wait.ts";
import type { DrainEvent, Outcome, Status } from "../../drain/outcome.ts";
import type { Backup } from "../../kube/backup.ts";
import type { ListedObject } from "../../kube/scan.ts";
import type { OwnerReference } from "../../model/kube-object.ts";
import type { ReleaseName } from "../../model/plan.ts";
import type { Obstacle } from "../../olm/removal.ts";
import type { Advice } from "../drain/advice.ts";
import type { DrainPlan } from "../drain/plan.ts";
import type { DrainQuestion, DrainReporter } from "../drain/reporter.ts";
import type { TargetName } from "../drain/target.ts";
import type { RemainingObject } from "./await-removal.ts";
import type { HelmEvent } from "./helm-uninstall.ts";
import type { AnyLeftover, Leftovers } from "./leftover-search.ts";
import type { PlanWarning } from "./plan.ts";

export type UninstallQuestion =
  | DrainQuestion
  | { type: "prune"; leftovers: ListedObject[] }
  | { type: "delete-namespace"; name: string }
  | StackQuestion;

/** `others` are the objects that none of the releases owns. */
export interface StackQuestion {
  type: "stack";
  releases: number;
  others: number;
  namespace?: string;
}

export type UninstallEvent =
  | DrainEvent
  | { type: "release-absent" | "record-replaced"; release: ReleaseName }
  | { type: "flux-reinstalls"; helmRelease: ReleaseName }
  | { type: "release-owned"; release: ReleaseName; owner: OwnerReference }
  | { type: "no-releases" | "namespace-deleted"; namespace: string }
  | PlanWarning
  | HelmEvent
  /** Of a run that finds only the wait for the namespace left to do. */
  | { type: "namespace-remains"; namespace: TerminatingNamespace };

/** What a step waited for in vain. */
export type Remains =
  | { type: "olm"; obstacles: Obstacle[] }
  | { type: "objects"; objects: RemainingObject[] }
  | { type: "namespace"; namespace: TerminatingNamespace };

export type Ending = Status | "uninstalled";

export interface UninstallResult {
  status: Ending;
  /** It is of a drain that runs before Helm removes the first release. */
  early?: boolean;
  /** `--with-dependents` added the release. */
  added?: boolean;
  advice?: Advice[];
  /** Absent if an earlier run had got past the drain. */
  outcome?: Outcome;
  remains?: Remains;
  found?: Leftovers;
  pruned?: AnyLeftover[];
  backup?: Backup;
}

/** The steps of a run, in their order. */
export interface Outline {
  drains: TargetName[];
  releases: { name: TargetName; added: boolean }[];
  namespace?: string;
}

export interface UninstallReporter extends DrainReporter {
  outlined(outline: Outline): void;
  started(target: TargetName, early?: "early"): void;
  /** The plan of a step that was shown before, made anew in its turn. */
  replanned(plan: DrainPlan): void;
  progress(event: UninstallEvent): void;
  confirm(question: UninstallQuestion): Promise<void>;
  finished(target: TargetName, result: UninstallResult): void;
}
