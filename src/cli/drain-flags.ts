import { describeTrouble, describeVerdict, describeWarnings } from "../drain/describe.ts";
import type { Outcome } from "../drain/outcome.ts";
import type { Policy } from "../drain/plan.ts";
import { remediesFor } from "../drain/remedies.ts";
import { Failure } from "../failure.ts";
import { Backup, defaultBackupFile } from "../kube/backup.ts";
import type { Session } from "../kube/session.ts";
import { count, shellWord } from "../text.ts";
import type { ViewFlags } from "./drain-view.ts";

/** The flags that `uninstall` and `drain` share. */
export interface DrainFlags
  extends ViewFlags,
    Partial<Pick<Policy, "scope" | "purge" | "includeOlder" | "onStrand" | "dryRun">> {
  /** In seconds. */
  timeout?: number;
  backup?: string | false;
}

export function wishesOf({ scope, purge, includeOlder, onStrand, dryRun, timeout }: DrainFlags): Partial<Policy> {
  return { scope, purge, includeOlder, onStrand, dryRun, timeoutSeconds: timeout };
}

export function backupOf({ backup, dryRun }: DrainFlags, { namespace }: Session, name: string): Backup | undefined {
  return backup === false || dryRun ? undefined : new Backup(backup ?? defaultBackupFile(namespace, name));
}

export function headline({ context, namespace }: Session, title: string): string {
  return `Context ${context}, namespace ${namespace}, ${title}`;
}

export function noSuchRelease(name: string, { context, namespace }: Session): Failure {
  return new Failure(
    `there is no release ${name} in namespace ${namespace} of context ${context}`,
    `Check -n and --kube-context. For what an earlier uninstall left stuck: helm finalizer-guard doctor -n ${shellWord(namespace)}`,
  );
}

/** `command` is what the user typed, up to its flags. */
export function describeOutcome(outcome: Outcome, command: string, backup: Backup | undefined): string[] {
  const remedies = [
    ...remediesFor(outcome, command),
    ...(["stuck", "interrupted"].includes(outcome.status) ? ["then run the same command again"] : []),
  ];
  return [
    ...describeWarnings(outcome),
    ...describeTrouble(outcome),
    ...(backup?.saved ? [`saved ${count(backup.saved, "object")} in ${backup.file}`] : []),
    describeVerdict(outcome),
    ...remedies.map((line) => `- ${line}`),
  ];
}
