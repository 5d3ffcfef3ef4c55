import { Failure } from "./failure.ts";

const mebibyte = 2 ** 20;

/** Far above what real charts need, and low enough that a refusal is quick. docs/limits.md lists them. */
export const limits = {
  /** Helm's own limit for an unpacked chart. */
  archiveBytes: 100 * mebibyte,
  archiveFiles: 20_000,
  renderedBytes: 128 * mebibyte,
  /** Helm's own limit for one file of a chart. */
  fileBytes: 5 * mebibyte,
  depth: 200,
  /** How many values one YAML document may gain by its aliases. */
  aliasedValues: 1_000_000,
  /** How long one call to Helm may take, beyond the waits that it was told to make. */
  helmSeconds: 300,
} as const;

export function tooLarge(name: string, bytes: number): Failure {
  return new Failure(
    `${name} is larger than ${bytes / mebibyte} MiB`,
    "Check that it is the right input, or split it.",
  );
}

/** Aliases share their target, so a small document can stand for a huge or an endless one. */
export function requireBounded(document: unknown, textLength: number, name: string): void {
  let budget = textLength + limits.aliasedValues;
  const visit = (value: unknown, depth: number): void => {
    if (--budget < 0)
      throw new Failure(
        `${name} expands to more than ${limits.aliasedValues} values through its YAML aliases`,
        "Write them out, or use fewer.",
      );
    if (typeof value !== "object" || value === null) return;
    if (depth > limits.depth)
      throw new Failure(
        `${name} is nested more than ${limits.depth} levels deep`,
        "Look for a YAML alias that refers to itself.",
      );
    for (const inner of Object.values(value)) visit(inner, depth + 1);
  };
  visit(document, 1);
}
