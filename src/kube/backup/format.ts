import { createHash } from "node:crypto";
import { loadAll } from "js-yaml";
import type { KubeObject } from "../../model/kube-object.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { exactYaml } from "./exact-yaml.ts";

export interface Entry {
  object: KubeObject;
  /** One line, which becomes a comment. */
  note?: string;
}

// `apply` drops nulls and refuses objects of 256 KiB. With --server-side it turns U+0085 into a space.
const header = "# finalizer-guard backup, format 2. Restore it with: kubectl create -f THIS-FILE\n";
const separator = /^---\n/m;
const mostAnnotationBytes = 256 * 1024;
const notWhole = "it is cut short or was changed, so it is left as it is";

/** The text of a backup with these added. `earlier` is empty for a new one. It throws unless that is whole. */
export function withEntries(earlier: string, entries: Entry[]): string {
  if (!earlier) return sealed(merged([], entries));
  const format = /^\ufeff?# finalizer-guard backup, format (\d+)\./.exec(earlier)?.[1];
  if (format === "1") return addedToFormat1(earlier, entries);
  if (!format) throw new Error("the file exists, and is not a finalizer-guard backup");
  if (format !== "2") throw new Error(`it is a backup in format ${format}, which this version does not know`);
  const documents = earlier
    .slice(0, earlier.lastIndexOf("\n# End of the backup.") + 1)
    .split(separator)
    .slice(1);
  if (sealed(documents) !== earlier) throw new Error(notWhole);
  return sealed(merged(documents, entries));
}

function joined(documents: string[]): string {
  return documents.map((document) => `---\n${document}`).join("");
}

/** YAML that was cut at the end of a line is still YAML, so the last line vouches for the others. */
function sealed(documents: string[]): string {
  const text = header + joined(documents);
  return `${text}# End of the backup. SHA-256 of the lines above: ${createHash("sha256").update(text).digest("hex")}\n`;
}

/** `create` takes the first copy of an object, so an earlier one that differs becomes a comment. */
function merged(earlier: string[], entries: Entry[]): string[] {
  const documents = [...earlier];
  const places = new Map(documents.map((document, place) => [identityOf(document), place]));
  for (const document of entries.map(documentOf)) {
    const identity = identityOf(document);
    const place = places.get(identity) ?? -1;
    const former = documents[place];
    if (former === document) continue;
    if (former) documents[place] = `# Saved again below.\n${former.replace(/^(?=.)/gm, "# ")}`;
    places.set(identity, documents.push(document) - 1);
  }
  return documents;
}

/** Group, kind, name and namespace, which `restorable` puts first. A comment has none. */
function identityOf(document: string): string | undefined {
  return /^apiVersion: "?(?:(.*)\/)?.*\nkind: (.*)\nmetadata:\n {2}name: (.*)(?:\n {2}namespace: (.*))?/m
    .exec(document)
    ?.slice(1)
    .join(" ");
}

function documentOf({ object, note }: Entry): string {
  if (!object.apiVersion || !object.kind || object.kind === "PartialObjectMetadata")
    throw new Error(`only a part of ${object.metadata.name} was read`);
  return (note ? `# ${note}\n` : "") + exactYaml(restorable(object));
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

/** It stays format 1, whose header promises `kubectl apply`. That takes the last copy of an object. */
function addedToFormat1(earlier: string, entries: Entry[]): string {
  if (!looksWhole(earlier)) throw new Error(notWhole);
  const lost = entries.find(({ object }) => !survivesApply(restorable(object)));
  if (lost)
    throw new Error(`it is in format 1, whose kubectl apply would not restore ${displayName(nameOf(lost.object))}`);
  return earlier + joined(entries.map(documentOf));
}

/** Format 1 has no checksum, so a cut between two lines of a spec does not show. */
function looksWhole(text: string): boolean {
  try {
    const documents = loadAll(text) as (Partial<KubeObject> | null)[];
    return text.endsWith("\n") && documents.length > 0 && documents.every((document) => document?.metadata?.name);
  } catch {
    return false;
  }
}

/** It drops fields that are null, and copies the object into one more annotation, as Go's JSON. */
function survivesApply(object: Partial<KubeObject>): boolean {
  let hasNull = false;
  const json = JSON.stringify([object, object.metadata?.annotations ?? {}], function (this: unknown, _, value) {
    hasNull ||= value === null && !Array.isArray(this);
    return value;
  });
  const escapes = json.match(/[<>&\u2028\u2029]/g)?.length ?? 0;
  return !hasNull && Buffer.byteLength(json) + 5 * escapes < mostAnnotationBytes - 1024;
}
