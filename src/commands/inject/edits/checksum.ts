import { Failure } from "../../../failure.ts";
import { shortHash } from "../../../short-hash.ts";

/** The version of the injected files. Every file and block names it. */
export const format = 1;

export function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

export function lineEndOf(text: string | undefined): string {
  return text?.includes("\r\n") ? "\r\n" : "\n";
}

/** Tells our own text from an edited one. Git may convert line ends, so they do not count. */
export function checksum(text: string): string {
  return shortHash(withLineFeeds(text), 16);
}

export function checksumTag(text: string): string {
  return `format=${format} checksum=${checksum(text)}`;
}

/** Whether `tag` was made for `text`. */
export function isIntact(tag: string, text: string, file: string): boolean {
  if (Number(/format=(\d+)/.exec(tag)?.[1]) > format) {
    throw new Failure(
      `${file} was written by a later version of finalizer-guard`,
      "Update the plugin: helm plugin update finalizer-guard",
    );
  }
  return tag.includes(`checksum=${checksum(text)}`);
}

/** A whole file of ours starts with one line that has the checksum of the rest. */
export function withChecksumHeader(body: string, comment: (text: string) => string): string {
  return `${comment(`Written by helm finalizer-guard inject (${checksumTag(body)})`)}\n${body}`;
}

export function authorshipOf(text: string, file: string): "ours" | "edited" | "foreign" {
  const header = /^.*Written by helm finalizer-guard inject \((.*)\).*\r?\n/m.exec(text);
  if (!header) return "foreign";
  return header.index === 0 && isIntact(header[1] as string, text.slice(header[0].length), file) ? "ours" : "edited";
}
