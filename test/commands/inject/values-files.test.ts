import { expect, test } from "vitest";
import { findEntry, withEntry } from "../../../src/commands/inject/schema/schema-entry.ts";
import { findBlock, parseValues, withBlock, withoutBlock } from "../../../src/commands/inject/values/values-block.ts";

const body = "finalizerGuard:\n  enabled: true\n";

test.for([
  ["no file", undefined],
  ["an empty file", ""],
  ["only comments", "# nothing\n# here"],
  ["no final newline", "a: 1"],
  ["CRLF", "a: 1\r\nb: 2\r\n"],
  ["a byte order mark", "\ufeffa: 1\n"],
  ["a byte order mark alone", "\ufeff"],
  ["document markers", "---\na: 1\n...\n"],
  ["a trailing separator", "a: 1\n---\n"],
  ["empty braces", "# none\n{}\n"],
  ["a block scalar that keeps its line breaks", "a: |+\n  text\n"],
  ["a block scalar without a final newline", "b: 1\na: |\n  text"],
  ["anchors and merge keys", "a: &a {x: yes}\nb:\n  <<: *a\n"],
  ["duplicate keys", "a: 1\na: 2\n"],
])("values.yaml with %s takes the block and gives it back", ([, text]) => {
  const injected = withBlock(text, body);
  expect(parseValues(injected)).toEqual({ ...parseValues(text), finalizerGuard: { enabled: true } });
  expect(withBlock(injected, body)).toBe(injected);
  expect(findBlock(injected).edited).toBe(false);
  expect(withoutBlock(injected, findBlock(injected))).toBe(text);
  if (text?.includes("\r")) expect(injected).not.toMatch(/[^\r]\n/);
});

test("values that were added after the block stay on lines of their own", () => {
  const text = `${withBlock("a: 1", body)}b: 2\n`;
  expect(withoutBlock(text, findBlock(text))).toBe("a: 1\nb: 2\n");
});

test("a top level in braces is refused with the cause", () => {
  expect(() => withBlock('{"a": 1}\n', body)).toThrow(/cannot be added to values.yaml/);
});

test.for([
  ["indented", '{\n  "properties": {\n    "a": {}\n  }\n}\n', (schema) => schema],
  ["on one line", '{"properties":{"a":{}}}', (schema) => schema],
  ["with tabs and CRLF", '{\r\n\t"properties": {}\r\n}', (schema) => schema],
  ["with no properties", '{\n  "type": "object"\n}', (schema) => schema],
  ["empty", "{}", (schema) => schema],
  [
    "behind a $ref",
    '{"$ref": "#/$defs/values", "$defs": {"values": {"properties": {"a": {}}}}}',
    (schema) => schema.$defs.values,
  ],
])("a schema %s takes the entry and gives it back", ([, text, top]) => {
  const injected = withEntry(text, "finalizerGuard", { type: "object" });
  expect(top(JSON.parse(injected)).properties.finalizerGuard.type).toBe("object");
  expect(findEntry(injected, "finalizerGuard")).toMatchObject({ authorship: "ours", removed: text });
});
