import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { findEntry, withEntry } from "../../../src/commands/inject/schema/schema-entry.ts";
import { findBlock, parseValues, withBlock, withoutBlock } from "../../../src/commands/inject/values/values-block.ts";

const body = "finalizerGuard:\n  enabled: true\n";
const key = fc.stringMatching(/^[a-z][a-zA-Z0-9]{0,6}$/);
const text = fc
  .array(fc.constantFrom("a", "é", " ", "\n", "#", "{{", '"', "yes", "---", ": ", "# END finalizer-guard"), {
    maxLength: 5,
  })
  .map((parts) => parts.join(""));
const values = fc.dictionary(
  key,
  fc.oneof(
    text,
    fc.boolean(),
    fc.integer(),
    fc.array(text, { maxLength: 2 }),
    fc.dictionary(key, text, { maxKeys: 2 }),
  ),
  { maxKeys: 4, noNullPrototype: true },
);
const saved = fc.record({
  mark: fc.constantFrom("", "\ufeff"),
  lineEnd: fc.constantFrom("\n", "\r\n"),
  finalNewline: fc.boolean(),
});
const asSaved = (content, { mark, lineEnd, finalNewline }) =>
  mark + (finalNewline ? content : content.replace(/\n$/, "")).replaceAll("\n", lineEnd);

test("for any values file, eject undoes inject, and inject changes no other value", () => {
  const property = fc.property(
    values,
    fc.constantFrom("", "---\n", "# head\n\n"),
    fc.constantFrom("", "\n\n", "# tail\n", "...\n"),
    saved,
    (data, head, tail, how) => {
      const original = asSaved(head + stringify(data, { version: "1.1" }) + tail, how);
      const injected = withBlock(original, body);
      expect(parseValues(injected)).toEqual({ ...parseValues(original), finalizerGuard: { enabled: true } });
      expect(withoutBlock(injected, findBlock(injected))).toBe(original);
    },
  );
  fc.assert(property, { seed: 20261225, numRuns: 1000 });
});

test("for any schema too", () => {
  const property = fc.property(
    fc.option(values, { nil: undefined }),
    text,
    fc.constantFrom(0, 2, 4, "\t"),
    saved,
    (properties, title, indent, how) => {
      const original = asSaved(`${JSON.stringify({ title, properties }, null, indent)}\n`, how);
      const injected = withEntry(original, "finalizerGuard", { type: "object" });
      expect(JSON.parse(injected.replace("\ufeff", ""))).toMatchObject({
        title,
        properties: { ...properties, finalizerGuard: { type: "object" } },
      });
      expect(findEntry(injected, "finalizerGuard").removed).toBe(original);
    },
  );
  fc.assert(property, { seed: 20261225, numRuns: 500 });
});
