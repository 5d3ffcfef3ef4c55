import { dump, FAILSAFE_SCHEMA, Type } from "js-yaml";
import { LongInteger } from "../exact-json.ts";

// Readers disagree on what looks like a number, a date or a merge key, so only a word goes without quotes.
const word = /^(?!(y|n|yes|no|on|off|true|false|null|e-?\d+)$)[a-z][\w./-]*$/i;
// JSON leaves these as they are. YAML forbids them, or takes them for a line break.
const unprintable = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

function scalar(value: unknown): string {
  // YAML 1.1 knows no exponent without a point.
  if (typeof value !== "string") return String(value).replace(/^(-?\d)e/, "$1.0e");
  if (word.test(value)) return value;
  return JSON.stringify(value).replace(unprintable, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type("!scalar", {
      kind: "scalar",
      predicate: (value: unknown) =>
        value === null || value instanceof LongInteger || ["string", "number", "boolean"].includes(typeof value),
      represent: scalar,
    }),
  ],
});
const options = { schema, noRefs: true, skipInvalid: true };

/** YAML that kubectl, and any reader of YAML 1.1 or 1.2, reads as this very value. No scalar spans lines. */
export function exactYaml(value: object): string {
  return dump(value, options);
}

export function exactYamlLine(value: object): string {
  return dump(value, { ...options, flowLevel: 0 }).trimEnd();
}
