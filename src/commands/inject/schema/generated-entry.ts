import { applyEdits, modify } from "jsonc-parser";
import { lineEndOf } from "../../../guard/seal.ts";

interface Schema {
  $ref?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
}

type Path = string[];

/** The schema at `path` with the place where it really stands, since generators keep theirs behind a `$ref`. */
function resolved(root: Schema, path: Path): { schema: Schema; path: Path } {
  const at = (keys: Path): Schema => Object(keys.reduce((value: unknown, key) => Object(value)[key], root));
  const { $ref } = at(path);
  const real = String($ref).startsWith("#/") ? ($ref as string).slice(2).split("/") : path;
  const keys = real.map((key) => key.replaceAll("~1", "/"));
  return { schema: at(keys), path: keys };
}

function entryPath(root: Schema): Path {
  return [...resolved(root, []).path, "properties", "finalizerGuard"];
}

const parse = (text: string): Schema => JSON.parse(text.replace(/^\ufeff/, ""));

/**
 * A generator describes the block as it was when it last ran, and may demand or forbid keys by that. This changes no
 * more of its entry than the chart needs to render with `values`, until the generator runs again.
 */
export function admitting(text: string, values: unknown, start = entryPath(parse(text))): string {
  if (typeof values !== "object" || values === null || Array.isArray(values)) return text;
  const { schema, path } = resolved(parse(text), start);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: unit[0] === " ", tabSize: unit.length, eol: lineEndOf(text) };
  let result = text;
  const put = (keys: Path, value: unknown): void => {
    result = applyEdits(result, modify(result, [...path, ...keys], value, { formattingOptions }));
  };
  const required = Array.isArray(schema.required) ? schema.required : [];
  const present = required.filter((key) => key in values);
  if (present.length < required.length) put(["required"], present.length > 0 ? present : undefined);
  for (const [key, inner] of Object.entries(values)) {
    if (schema.properties?.[key]) result = admitting(result, inner, [...path, "properties", key]);
    else if (schema.additionalProperties === false) put(["properties", key], {});
  }
  return result;
}

/** Whether the entry refuses every value that it does not name. */
export function isClosed(text: string): boolean {
  const root = parse(text);
  return resolved(root, entryPath(root)).schema.additionalProperties === false;
}
