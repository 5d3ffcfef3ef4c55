import fc from "fast-check";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { exactYaml, exactYamlLine } from "../../src/kube/backup/exact-yaml.ts";
import { parseExactly } from "../../src/kube/exact-json.ts";
import { referencesOf } from "../../src/model/order/references.ts";
import { awkwardSpec, awkwardStrings, longIntegers } from "../support/awkward-values.ts";

test.for(longIntegers)("%s keeps the digits that JSON.parse loses, wherever it is", (digits) => {
  const text = `{"a":[1,{"__proto__":${digits}},[${digits}]],"text":":${digits},"}`;
  expect(exactYamlLine(JSON.parse(text))).not.toContain(`[${digits}]`);
  expect(exactYamlLine(parseExactly(text))).toBe(
    `{a: [1, {"__proto__": ${digits}}, [${digits}]], text: ":${digits},"}`,
  );
});

test("to all but a backup, a long integer is the number that it was", () => {
  const text = `{"metadata":{},"spec":${awkwardSpec}}`;
  expect(JSON.stringify(parseExactly(text))).toBe(JSON.stringify(JSON.parse(text)));
  expect(referencesOf(parseExactly(text))).toEqual(referencesOf(JSON.parse(text)));
});

test("YAML 1.1 and 1.2 read any value back", () => {
  const awkward = fc.constantFrom(...awkwardStrings.filter((text) => text !== "<<"));
  const value = fc.oneof(fc.jsonValue({ stringUnit: "binary" }), fc.dictionary(awkward, awkward));
  fc.assert(
    fc.property(value, (spec) => {
      const json = JSON.stringify({ spec });
      const text = exactYaml(JSON.parse(json));
      expect([load(text), parse(text, { version: "1.1" })].map((read) => JSON.stringify(read))).toEqual([json, json]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a note stays on one line", () => {
  expect(exactYamlLine(parseExactly(awkwardSpec))).not.toMatch(/[\n\r\u0085\u2028\u2029]/);
});
