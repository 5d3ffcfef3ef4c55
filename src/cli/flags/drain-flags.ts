import { Backup, defaultBackupFile } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { Policy } from "../../model/plan.ts";
import type { ViewFlags } from "../drain/view.ts";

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

export function backupOf({ backup, dryRun }: DrainFlags, { namespace }: Cluster, name: string): Backup | undefined {
  return backup === false || dryRun ? undefined : new Backup(backup ?? defaultBackupFile(namespace, name));
}
