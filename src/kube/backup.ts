import { closeSync, existsSync, fchmodSync, fsyncSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dump } from "js-yaml";
import { Failure, messageOf } from "../failure.ts";
import type { KubeObject } from "../model/kube-object.ts";

const header = "# finalizer-guard backup, format 1. Restore it with: kubectl apply -f THIS-FILE\n";

export function defaultBackupFile(...names: string[]): string {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
  return `finalizer-guard-backup-${[...names.filter(Boolean), time].join("-").replace(/[^\w.-]/g, "_")}.yaml`;
}

/** A file of objects that are about to be deleted. It only ever grows, so a second run cannot lose the first's. */
export class Backup {
  saved = 0;
  private readonly uids = new Set<string | undefined>();

  constructor(readonly file: string) {}

  /** Returns once the objects are on disk. */
  add(objects: KubeObject[], note?: (object: KubeObject) => string): void {
    const fresh = objects.filter(({ metadata }) => !this.uids.has(metadata.uid));
    if (fresh.length === 0) return;
    const text = fresh
      .map(
        (object) =>
          `---\n${note ? `# ${note(object)}\n` : ""}${dump(restorable(object), { lineWidth: -1, noRefs: true, skipInvalid: true })}`,
      )
      .join("");
    try {
      // Reading a pipe would never end, and a device's mode is not ours to change.
      if (statSync(this.file, { throwIfNoEntry: false })?.isFile() === false) throw new Error("it is no regular file");
      const earlier = this.saved > 0 ? header : existsSync(this.file) ? readFileSync(this.file, "utf8") : "";
      if (earlier && !earlier.startsWith(header.trim())) throw new Error("it exists, and is no backup in this format");
      const descriptor = openSync(this.file, "a", 0o600);
      try {
        // Specs can hold credentials.
        fchmodSync(descriptor, 0o600);
        writeFileSync(descriptor, (earlier ? "\n" : header) + text);
        fsyncSync(descriptor);
      } finally {
        closeSync(descriptor);
      }
    } catch (error) {
      throw new Failure(
        `cannot write the backup ${this.file}: ${messageOf(error)}`,
        "Name another file with --backup. Nothing is deleted before it is saved.",
      );
    }
    for (const { metadata } of fresh) this.uids.add(metadata.uid);
    this.saved += fresh.length;
  }
}

/** Without what the server sets. Stale owners would get it collected at once, and the operator adds its finalizers again. */
function restorable({ apiVersion, kind, metadata, status: _, ...rest }: KubeObject): object {
  const { "kubectl.kubernetes.io/last-applied-configuration": _applied, ...annotations } = metadata.annotations ?? {};
  const { name, namespace, labels } = metadata;
  return {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, ...(Object.keys(annotations).length > 0 && { annotations }) },
    ...rest,
  };
}
