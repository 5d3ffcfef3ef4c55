import { applyRemoval, planRemoval, requireConclusive } from "../../commands/rescue/remove-finalizer.ts";
import { describeReadFailures, firstLines } from "../../diagnose/messages.ts";
import { Backup, defaultBackupFile } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { count } from "../../text.ts";
import { warnOfBackupPlace } from "../output/backup-warning.ts";
import { note } from "../output/print.ts";
import type { RescueFlags } from "./command.ts";
import { confirm, type RescueResult, type Say } from "./prompt.ts";

export async function takeFinalizerOff(
  cluster: Cluster,
  namespace: string | undefined,
  flags: RescueFlags,
  say: Say,
): Promise<RescueResult> {
  const removal = await planRemoval(cluster.client, flags.removeFinalizer ?? "", namespace, flags);
  const { finalizer, living, rivals, readFailures } = removal;
  const objects = removal.objects.map(({ kind, object }) => ({ resource: kind.resource, ...nameOf(object) }));
  say(
    ...describeReadFailures(readFailures),
    ...(living > 0
      ? [
          `${count(living, "object")} with that finalizer ${living === 1 ? "is" : "are"} not being deleted, and will keep it.`,
        ]
      : []),
  );
  requireConclusive(removal);
  if (objects.length === 0) {
    say(`Nothing that is being deleted has the finalizer ${finalizer}.`);
    return { status: flags.dryRun ? "planned" : "removed", objects };
  }
  say(
    `The finalizer ${finalizer} will be removed from:`,
    ...firstLines(objects, (object) => `  ${displayName(object)}`),
  );
  say(
    ...rivals.map(
      ({ operator }) => `${displayName(operator)} keeps running, and is assumed not to know this finalizer.`,
    ),
    "Whatever the finalizer would have cleaned up will leak: cluster-wide objects, data, cloud resources.",
  );
  if (flags.dryRun) return { status: "planned", objects };
  warnOfBackupPlace(flags);
  await confirm("Remove the finalizer?", flags, cluster);
  const backup = new Backup(flags.backup ?? defaultBackupFile(namespace ?? "", "rescue"));
  const removed = await applyRemoval(cluster, removal, backup, (seconds) =>
    note(`waiting ${seconds}s, in case the operator still runs the finalizer`),
  );
  const saved = backup.saved > 0 ? backup.file : undefined;
  say(
    `removed the finalizer from ${count(removed, "object")}${saved ? `; they are saved with their status in ${saved}` : ""}`,
  );
  return { status: "removed", objects, backup: saved };
}
