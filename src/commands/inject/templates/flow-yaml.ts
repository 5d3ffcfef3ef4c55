import { stringify } from "yaml";

const width = 120;

/** A value on one line. It can stand in a Go template's raw string, which ends at a backtick. */
function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (typeof value === "object" && value !== null)
    return `{${definedIn(value)
      .map(([key, inner]) => `${flow(key)}: ${flow(inner)}`)
      .join(", ")}}`;
  if (typeof value === "string" && isPlain(value)) return value;
  const asCode = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/[`\u007f-\u009f\u2028\u2029\ufeff]/g, asCode);
}

// A guard has the same verbs and keys hundreds of times, and the library takes long over each.
const plainWords = new Map<string, boolean>();

function isPlain(text: string): boolean {
  if (!/^[\w][\w./-]*( [\w./-]+)?$/.test(text)) return false;
  if (!plainWords.has(text)) plainWords.set(text, stringify(text, { version: "1.1" }) === `${text}\n`);
  return plainWords.get(text) === true;
}

function definedIn(map: object): [string, unknown][] {
  return Object.entries(map).filter(([, value]) => value !== undefined);
}

/** YAML reads a line break after a comma as a space, also inside quotes. */
function wrapped(line: string, indent: string): string {
  const lines: string[] = [];
  for (const piece of line.split(/(?<=,) (?=[\w"{[])/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + piece.length < width) lines[lines.length - 1] = `${last} ${piece}`;
    else lines.push(last === undefined ? piece : `${indent}    ${piece}`);
  }
  return lines.join("\n");
}

/** A map in block style down to `depth`, and in flow style below. The library's own would give each entry a line. */
export function yamlOf(map: object, depth = 0, indent = ""): string {
  return definedIn(map)
    .flatMap(([key, value]) => {
      const start = `${indent}${flow(key)}:`;
      if (depth === 0 || typeof value !== "object" || value === null || definedIn(value).length === 0)
        return wrapped(`${start} ${flow(value)}`, indent);
      if (!Array.isArray(value)) return [start, yamlOf(value, depth - 1, `${indent}  `)];
      return [start, ...value.map((item) => wrapped(`${indent}  - ${flow(item)}`, indent))];
    })
    .join("\n");
}
