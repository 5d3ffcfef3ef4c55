import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { Failure } from "../../../failure.ts";
import { checksumTag, isIntact, lineEndOf, signature } from "../../../guard/seal.ts";
import { limits } from "../../../limits.ts";

export const schemaFile = "values.schema.json";

export interface Entry {
  authorship: "ours" | "edited" | "foreign";
  /** It says exactly this. */
  is(schema: object): boolean;
  /** The file without it. */
  removed: string;
}

export function findEntry(text: string, key: string): Entry | undefined {
  const node = findNodeAtLocation(topObject(text), ["properties", key]);
  if (!node?.parent) return undefined;
  const { $comment, ...rest } = getNodeValue(node) as { $comment?: unknown };
  const content = JSON.stringify(rest);
  const tag = String($comment);
  const list = node.parent.parent as Node;
  const alone = list.children?.length === 1 && tag.includes("with=properties");
  return {
    authorship: !tag.startsWith(signature) ? "foreign" : isIntact(tag, content, schemaFile) ? "ours" : "edited",
    is: (schema) => content === JSON.stringify(schema),
    removed: withoutProperty(text, alone ? (list.parent as Node) : node.parent),
  };
}

/** Adds the entry as the first property, in the file's own indentation. Every other byte stays. */
export function withEntry(text: string, key: string, schema: object): string {
  const top = topObject(text);
  const properties = findNodeAtLocation(top, ["properties"]);
  const entry = {
    $comment: `${signature} (${checksumTag(JSON.stringify(schema))}${properties ? "" : " with=properties"})`,
    ...schema,
  };
  if (properties && properties.type !== "object")
    throw new Failure(`"properties" in ${schemaFile} is not an object`, `Correct ${schemaFile}.`);
  const [parent, name, value] = properties ? [properties, key, entry] : [top, "properties", { [key]: entry }];
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "";
  const parentIndent = /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", parent.offset) + 1))?.[0] ?? "";
  const newLine = unit ? lineEndOf(text) + parentIndent + unit : "";
  const inserted = `${newLine}"${name}": ${JSON.stringify(value, null, unit).replaceAll("\n", newLine)}${parent.children?.length ? "," : ""}`;
  return text.slice(0, parent.offset + 1) + inserted + text.slice(parent.offset + 1);
}

/** One plan asks several times, and a generated schema is large. */
let lastParsed: { text: string; node: Node } | undefined;

/** The object that describes the top-level values. Generated schemas keep it behind a `$ref`. */
function topObject(text: string): Node {
  if (lastParsed?.text !== text) lastParsed = { text, node: parseTopObject(text) };
  return lastParsed.node;
}

function parseTopObject(text: string): Node {
  const errors: ParseError[] = [];
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\]|\\.)*"|[[\]{}]/g)) {
    depth += "[{".includes(token) ? 1 : "]}".includes(token) ? -1 : 0;
    if (depth > limits.depth)
      throw new Failure(`${schemaFile} is nested more than ${limits.depth} levels deep`, `Correct ${schemaFile}.`);
  }
  const root = parseTree(text.replace(/^\ufeff/, " "), errors, { disallowComments: true });
  const [error] = errors;
  if (error || root?.type !== "object") {
    const cause = error
      ? `${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split("\n").length}`
      : "it is no object";
    throw new Failure(`${schemaFile} is not a JSON schema: ${cause}`, `Correct ${schemaFile}, or remove it.`);
  }
  const reference = String(findNodeAtLocation(root, ["$ref"])?.value);
  const target = reference.startsWith("#/")
    ? findNodeAtLocation(
        root,
        reference
          .slice(2)
          .split("/")
          .map((part) => part.replaceAll("~1", "/")),
      )
    : undefined;
  return target?.type === "object" ? target : root;
}

function withoutProperty(text: string, property: Node): string {
  const parent = property.parent as Node;
  const siblings = parent.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const end = property.offset + property.length;
  if (previous) return text.slice(0, previous.offset + previous.length) + text.slice(end);
  return text.slice(0, parent.offset + 1) + text.slice(siblings.length > 1 ? text.indexOf(",", end) + 1 : end);
}
