import { Failure } from "../failure.ts";
import { shortHash } from "../short-hash.ts";

/** The version of the injected files, which each file and block names. Format 1 had a dozen templates for each chart. */
export const format = 2;

/** `.finalizer-guard.yaml` is the same in both. */
export const configFormat = 1;

export const signature = "Written by helm finalizer-guard inject";

export type Authorship = "ours" | "edited" | "foreign";

export function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

export function lineEndOf(text: string | undefined): string {
  return text?.includes("\r\n") ? "\r\n" : "\n";
}

/** The start of a SHA-256. Git may convert line ends, so they do not count. */
export function checksum(text: string, length = 16): string {
  return shortHash(withLineFeeds(text), length);
}

export function checksumTag(text: string, ofFormat = format): string {
  return `format=${ofFormat} checksum=${checksum(text)}`;
}

export class LaterVersion extends Failure {
  constructor(what: string, version?: string) {
    super(
      `${what} was written by a later version of finalizer-guard${version ? `, ${version}` : ""}, and this one would downgrade it`,
      "Update the plugin: helm plugin update finalizer-guard",
    );
  }
}

export function formatOf(tag: string): number {
  return Number(/format=(\d+)/.exec(tag)?.[1]);
}

/** Whether `tag` was made for `text`. */
export function isIntact(tag: string, text: string, file: string): boolean {
  if (formatOf(tag) > format) throw new LaterVersion(file);
  const sum = /checksum=([0-9a-f]{16,})/.exec(tag)?.[1];
  return sum !== undefined && sum === checksum(text, sum.length);
}

/** A whole file of ours starts with its seal: one line that has the checksum of the rest. */
export function sealedTemplate(body: string, tag = checksumTag(body)): string {
  return `{{- /* ${signature} (${tag}) */ -}}\n${body}`;
}

export function sealedConfig(body: string): string {
  return `# ${signature} (${checksumTag(body, configFormat)})\n${body}`;
}

export interface Sealed {
  /** Comments above the seal, such as a licence header. They are the chart's, and stay. */
  preamble: string;
  tag: string;
  authorship: Authorship;
}

const comments = /\{\{-?\s*\/\*(?:(?!\*\/)[\s\S])*\*\/\s*-?\}\}|^\ufeff?[ \t]*#(?!.*\{\{).*|^---\s*$/gm;

export function readSeal(text: string, file: string): Sealed {
  const seal = new RegExp(`(?:# |\\{\\{- /\\* )${signature} \\((.*)\\)(?: \\*/ -\\}\\})?\\r?\\n`).exec(text);
  if (!seal) return { preamble: "", tag: "", authorship: text.includes(signature) ? "edited" : "foreign" };
  const [above, tag = ""] = [text.slice(0, seal.index), seal[1]];
  const onlyComments = above.replace(comments, "").trim() === "";
  const intact = isIntact(tag, text.slice(seal.index + seal[0].length), file);
  return { preamble: onlyComments ? above : "", tag, authorship: onlyComments && intact ? "ours" : "edited" };
}

export function authorshipOf(text: string, file: string): Authorship {
  return readSeal(text, file).authorship;
}
