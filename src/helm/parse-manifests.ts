import { CORE_SCHEMA, loadAll, type Type, types, YAMLException } from "js-yaml";
import { Failure } from "../failure.ts";
import { limits, requireBounded } from "../limits.ts";
import type { Metadata } from "../model/kube-object.ts";
import type { Manifest } from "../model/manifest.ts";

declare module "js-yaml" {
  export const types: { merge: Type };
}

// js-yaml reads a 5 MB render five times faster than yaml, and nothing here needs comments or positions.
const schema = CORE_SCHEMA.extend({ implicit: [types.merge] });

// As for Helm, the last of two equal keys wins.
const parserOptions = { schema, json: true, maxDepth: limits.depth };

/** For each CRD that was parsed without its schemas, how to parse it whole. */
const wholes = new WeakMap<Manifest, () => Manifest>();

// Starting with the dashes lets the search skip ahead, where `^` would try every character.
const separator = /---(?<=^---)(?=\s|$)/m;

/** What texts between two separators hold, for those that were parsed before Helm printed them. */
export type ParsedAhead = Map<string, unknown[]>;

/** The objects in rendered YAML, with lists unpacked. CRDs' schemas are most of a large chart, and not always needed. */
export function parseManifests(text: string, schemas = true, ahead?: ParsedAhead): Manifest[] {
  const manifests: Manifest[] = [];
  let source: string | undefined;
  let line = 0;
  for (const part of text.replace(/^\ufeff/, "").split(separator)) {
    // A file in crds/ is named once, however many documents it holds.
    source = /^# Source: (.+?)\r?$/m.exec(part)?.[1] ?? source;
    const slim = schemas ? undefined : parseLoosely(withoutSchemas(part));
    const known = manifests.length;
    const documents = slim ? [slim] : (takeFrom(ahead, part) ?? parseDocuments(part, line, source));
    for (const document of documents) collect(document, source, manifests);
    const added = manifests[known];
    if (slim && added) wholes.set(added, wholeOf(added, part, line));
    for (let at = part.indexOf("\n"); at >= 0; at = part.indexOf("\n", at + 1)) line++;
  }
  return manifests;
}

/** The texts that Helm will print for a file in `crds/`, but for the comment that names it. */
export function documentsOfCrdFile(text: string): string[] {
  return `\n${text}\n`.split(separator);
}

export function parseAhead(text: string, into: ParsedAhead): void {
  try {
    if (!into.has(text)) into.set(text, parseDocuments(text, 0, undefined));
  } catch {
    // If Helm prints it, `parseManifests` says where the fault is.
  }
}

/** Each is given out once, so that no two manifests share a value. */
function takeFrom(ahead: ParsedAhead | undefined, part: string): unknown[] | undefined {
  if (!ahead?.size) return undefined;
  const text = part.replace(/^\n# Source: .*(?=\n)/, "");
  const documents = ahead.get(text);
  ahead.delete(text);
  return documents;
}

/** The manifest with any schemas that `parseManifests` left out. */
export function withSchemas(manifest: Manifest): Manifest {
  return wholes.get(manifest)?.() ?? manifest;
}

function wholeOf(slim: Manifest, text: string, line: number): () => Manifest {
  let whole: Manifest | undefined;
  return () => {
    whole ??= { ...slim, spec: (parseDocuments(text, line, slim.source).find(Boolean) as Manifest).spec };
    return whole;
  };
}

/** A CRD's text without the blocks of its schemas. Empty for anything else, which is then read whole. */
function withoutSchemas(text: string): string {
  if (!/^kind: *["']?CustomResourceDefinition/m.test(text) || /^\.\.\./m.test(text)) return "";
  const [start, kept] = [/^( +)openAPIV3Schema:\r?\n/gm, [] as string[]];
  let from = 0;
  for (let match = start.exec(text); match; match = start.exec(text)) {
    kept.push(text.slice(from, start.lastIndex));
    const end = new RegExp(`\\n {0,${match[1]?.length}}[^\\s#]`, "g");
    end.lastIndex = start.lastIndex - 1;
    from = (end.exec(text)?.index ?? text.length) + 1;
    start.lastIndex = from;
  }
  return kept.join("") + text.slice(from);
}

/** For guesses from a chart's sources. What is wrong with them is for Helm to say. */
export function parseLoosely(text: string): unknown {
  try {
    const document = loadAll(text, null, parserOptions).find(Boolean);
    requireBounded(document, text.length, "a source");
    return document;
  } catch {
    return undefined;
  }
}

function parseDocuments(text: string, firstLine: number, source: string | undefined): unknown[] {
  try {
    const documents = loadAll(text, null, parserOptions);
    if (text.includes("*") && /[\s[,]\*[^\s*]/.test(text))
      requireBounded(documents, text.length, source ?? "a manifest");
    return documents;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const place = `line ${firstLine + (error.mark?.line ?? 0) + 1}${source ? ` (${source})` : ""}`;
    throw new Failure(
      `the manifests are not valid YAML at ${place}: ${error.reason}`,
      "Pass what `helm template` prints, unchanged.",
    );
  }
}

function collect(document: unknown, source: string | undefined, into: Manifest[], list?: Metadata): void {
  const object = document as (Manifest & { items?: unknown }) | null;
  if (typeof object?.kind !== "string") return;
  if (object.kind.endsWith("List") && Array.isArray(object.items)) {
    for (const item of object.items) collect(item, source, into, list ?? { ...object.metadata });
  } else if (typeof object.apiVersion === "string") {
    const metadata = { ...object.metadata, name: String(object.metadata?.name ?? object.metadata?.generateName ?? "") };
    metadata.namespace = metadata.namespace ? String(metadata.namespace) : undefined;
    metadata.annotations ??= undefined;
    metadata.labels ??= undefined;
    into.push({ ...object, metadata, source, ...(list && { list }) });
  }
}
