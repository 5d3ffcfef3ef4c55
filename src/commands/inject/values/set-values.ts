import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import { Failure } from "../../../failure.ts";
import { lineEndOf, withLineFeeds } from "../../../guard/seal.ts";
import { parseValues, valuesFile } from "./values-block.ts";

// The key's line and the indented ones below it, with any comments and empty lines between them.
const guardKey = /(?<=^|\n|\ufeff)["']?finalizerGuard["']?:.*(?:(?:\r?\n(?:#.*)?)*\r?\n[ \t].*)*/g;

/** Sets these keys of `finalizerGuard`. Its other keys and comments stay, and so does every byte around it. */
export function withGuardValues(text: string, changes: Record<string, unknown>): string {
  if (Object.keys(changes).length === 0) return text;
  const before = parseValues(text);
  const expected = { ...before, finalizerGuard: { ...(before.finalizerGuard as object), ...changes } };
  const match = [...text.matchAll(guardKey)].at(-1);
  const document = parseDocument(withLineFeeds(match?.[0] ?? ""), { version: "1.1", uniqueKeys: false });
  try {
    for (const [key, value] of Object.entries(changes)) document.setIn(["finalizerGuard", key], value);
    const written = document.toString({ lineWidth: 0, flowCollectionPadding: false, verifyAliasOrder: false });
    const [start, end] = [match?.index ?? 0, (match?.index ?? 0) + (match?.[0].length ?? 0)];
    const result = text.slice(0, start) + written.trimEnd().replaceAll("\n", lineEndOf(text)) + text.slice(end);
    if (isDeepStrictEqual(parseValues(result), expected)) return result;
  } catch {
    // An alias or an anchor is in the way, which the failure below covers.
  }
  throw new Failure(
    `finalizerGuard in ${valuesFile} cannot be given ${JSON.stringify(changes)} without changing other values`,
    "Write it there as plain `key: value` lines, with no anchors.",
  );
}
