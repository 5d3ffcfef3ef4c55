import { Failure, messageOf } from "../failure.ts";
import type { KubeObject } from "../model/kube-object.ts";
import { withEntries } from "./backup/format.ts";
import { rewriteFile } from "./backup/rewrite-file.ts";

export function defaultBackupFile(...names: string[]): string {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  return `finalizer-guard-backup-${[...names.filter(Boolean), time].join("-").replace(/[^\w.-]/g, "_")}.yaml`;
}

/** A file of objects that are about to be deleted. It only ever grows, so a second run cannot lose the first's. */
export class Backup {
  /** The resource version that was saved, by UID. */
  private readonly versions = new Map<string | undefined, string | undefined>();

  constructor(readonly file: string) {}

  get saved(): number {
    return this.versions.size;
  }

  /** Returns once the objects are on disk. One that has changed since it was saved is saved again. */
  add(objects: KubeObject[], note?: (object: KubeObject) => string): void {
    const { versions } = this;
    const fresh = objects.filter(
      ({ metadata: { uid, resourceVersion } }) => !versions.has(uid) || versions.get(uid) !== resourceVersion,
    );
    if (fresh.length === 0) return;
    const entries = fresh.map((object) => ({ object, note: note?.(object) }));
    try {
      rewriteFile(this.file, (earlier) => {
        if (!earlier && this.saved > 0)
          throw new Error("the objects that this run saved earlier are no longer in the file");
        return withEntries(earlier, entries);
      });
    } catch (error) {
      throw new Failure(
        `cannot write the backup ${this.file}: ${messageOf(error)}`,
        "Name another file with --backup. Nothing is deleted before it is saved.",
      );
    }
    for (const { metadata } of fresh) versions.set(metadata.uid, metadata.resourceVersion);
  }
}
