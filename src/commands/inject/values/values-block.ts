import { isDeepStrictEqual } from "node:util";
import { parseYaml } from "../../../chart/files.ts";
import { Failure } from "../../../failure.ts";
import { checksumTag, formatOf, isIntact, lineEndOf } from "../../../guard/seal.ts";

export const valuesFile = "values.yaml";

const begin = "# BEGIN finalizer-guard";
const blockPattern =
  /# BEGIN (?<=(?:^|\n|\ufeff)# BEGIN )finalizer-guard\r?\n([\s\S]*?)(?<=\n)# END finalizer-guard \((.*)\)(?:\r?\n|$)/;

/** What it takes to undo the insertion, written on the block's last line. */
interface Undo {
  /** Line breaks added ahead of the block. */
  breaks: number;
  /** There was no file, or the block took the place of `{}`. */
  was?: "absent" | "braces";
}

export interface Block extends Undo {
  start: number;
  end: number;
  edited: boolean;
  format: number;
}

export function findBlock(text: string | undefined): Block | undefined {
  const match = blockPattern.exec(text ?? "");
  if (!match) return undefined;
  const [whole, body = "", tag = ""] = match;
  return {
    start: match.index,
    end: match.index + whole.length,
    edited: !isIntact(tag, body, valuesFile),
    format: formatOf(tag),
    breaks: Number(/breaks=(\d)/.exec(tag)?.[1] ?? 0),
    was: /was=(absent|braces)/.exec(tag)?.[1] as Undo["was"],
  };
}

/** The top-level values, with later documents over earlier ones. */
export function parseValues(text: string | undefined): Record<string, unknown> {
  return Object.assign({}, ...documentsOf(text ?? "").filter((document) => typeof document === "object"));
}

/** The value of `finalizerGuard`. Mostly the block alone has to be parsed for that, which is much quicker. */
export function guardKeyIn(text = ""): unknown {
  const { start = 0, end = 0, edited } = findBlock(text) ?? {};
  const around = text.slice(0, start) + text.slice(end);
  const alone = !edited && !around.includes("finalizerGuard") && isPlainMap(around);
  return parseValues(alone ? text.slice(start, end) : text).finalizerGuard;
}

/** One document of unindented keys, whose last value no further line can change. Helm says if it is no YAML at all. */
function isPlainMap(text: string): boolean {
  const startsWithKey = /^\w[\w-]*:\s/.test(text.slice(text.search(/^(?![ \t]*(#|\r?$))/m)));
  return startsWithKey && text.endsWith("\n") && !/^(---|\.\.\.|%)|[|>]\d?\+|\r(?!\n)/m.test(text);
}

/** Writes `body` as the block, in place of the old one or else at the end. Every other byte stays. */
export function withBlock(text: string | undefined, body: string): string {
  const source = text ?? "";
  const wrap = ({ breaks, was }: Undo): string =>
    `${begin}\n${body}# END finalizer-guard (${checksumTag(body)} breaks=${breaks}${was ? ` was=${was}` : ""})\n`.replaceAll(
      "\n",
      lineEndOf(text),
    );
  const old = findBlock(text);
  if (old) return source.slice(0, old.start) + wrap(old) + source.slice(old.end);
  if (text === undefined) return wrap({ breaks: 0, was: "absent" });

  const insert = (at: number, breaks: number): string =>
    source.slice(0, at) + lineEndOf(text).repeat(breaks) + wrap({ breaks }) + source.slice(at);
  if (isPlainMap(source)) return insert(source.length, 1);
  const firstKey = source.search(/(?<=^|\n|^\ufeff)["'\w]/);
  const documentEnd = source.search(/(?<=^|\n)(\.\.\.|---)\s*(#.*\s*)*$/);
  const braces = source.search(/(?<=^|\n|^\ufeff)\{\}\s*((#.*|\.\.\.)\s*)*$/);
  const missingBreak = /(^\ufeff?|\n)$/.test(source) ? 0 : 1;
  const candidates = [
    ...(documentEnd > 0 ? [insert(documentEnd, 0)] : []),
    insert(source.length, source.trim() ? missingBreak + 1 : missingBreak),
    insert(source.length, missingBreak),
    ...(braces >= 0 ? [source.slice(0, braces) + wrap({ breaks: 0, was: "braces" }) + source.slice(braces + 2)] : []),
    ...(firstKey >= 0 ? [insert(firstKey, 0)] : []),
  ];
  // A line break after a block scalar, or a key after the document's end, would change what the file says.
  const documents = documentsOf(source).length;
  const expected = { ...parseValues(source), ...parseValues(body) };
  const fitting = candidates.find((candidate) => says(candidate, expected, Math.max(documents, 1)));
  if (fitting) return fitting;
  throw new Failure(
    `a key cannot be added to ${valuesFile} without changing its other values`,
    "Write its top level as unindented `key: value` lines, not in braces.",
  );
}

export function withoutBlock(text: string, { start, end, breaks, was }: Block): string | undefined {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  if (was === "absent" && head + tail === "") return undefined;
  if (was === "braces") return head + (Object.keys(parseValues(head + tail)).length === 0 ? "{}" : "") + tail;
  const trimmed = head.replace(new RegExp(`(\\r?\\n){0,${breaks}}$`), "");
  // Lines that were added after the block must not join the line before it.
  return trimmed + (tail && breaks > 0 && !/(^|\n)$/.test(trimmed) ? lineEndOf(text) : "") + tail;
}

/** One plan asks seven times what two texts say, and a large values.yaml is slow to parse. */
const parsed = new Map<string, unknown[]>();

function documentsOf(text: string): unknown[] {
  if (!parsed.has(text)) parsed.set(text, parseYaml(text, valuesFile));
  return structuredClone(parsed.get(text) ?? []);
}

function says(text: string, expected: unknown, documents: number): boolean {
  try {
    return documentsOf(text).length === documents && isDeepStrictEqual(parseValues(text), expected);
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}
