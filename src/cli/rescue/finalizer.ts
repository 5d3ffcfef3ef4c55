import { planRemoval, removeFinalizer } from "../../commands/rescue/remove-finalizer.ts";
import { firstLines } from "../../drain/messages.ts";
import { Failure } from "../../failure.ts";
import { Backup, defaultBackupFile } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { describeReadFailures } from "../../kube/read-failure.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { count } from "../../text.ts";
import { confirm, type RescueFlags, type RescueResult, type Say } from "./prompt.ts";

export async function takeFinalizerOff(
  cluster: Cluster,
  namespace: string | undefined,
  flags: RescueFlags,
  say: Say,
): Promise<RescueResult> {
  const removal = await planRemoval(cluster.client, flags.removeFinalizer ?? "", namespace);
  const { finalizer, living, readFailures } = removal;
  const objects = removal.objects.map(({ kind, object }) => ({ resource: kind.resource, ...nameOf(object) }));
  say(
    ...describeReadFailures(readFailures),
    ...(living > 0
      ? [
          `${count(living, "object")} with that finalizer ${living === 1 ? "is" : "are"} not being deleted, and will keep it.`,
        ]
      : []),
  );
  if (objects.length === 0) {
    if (readFailures.length > 0)
      throw new Failure(
        `nothing that could be seen is being deleted with the finalizer ${finalizer}, but not all could be seen`,
        "Find out why with: helm finalizer-guard doctor -A",
      );
    say(`Nothing that is being deleted has the finalizer ${finalizer}.`);
    return { status: flags.dryRun ? "planned" : "removed", objects };
  }
  say(`The finalizer ${finalizer} comes off:`, ...firstLines(objects, (object) => `  ${displayName(object)}`));
  say(
    "Whatever it would have cleaned up will leak: cluster-wide objects, data, cloud resources. `rescue --chart` leaks nothing.",
  );
  if (flags.dryRun) return { status: "planned", objects };
  await confirm("Remove it?", flags, cluster);
  const backup = new Backup(flags.backup ?? defaultBackupFile(namespace ?? "", "rescue"));
  const removed = await removeFinalizer(cluster.client, removal, backup);
  say(`removed it from ${count(removed, "object")}; they are saved with their status in ${backup.file}`);
  return { status: "removed", objects, backup: backup.file };
}
