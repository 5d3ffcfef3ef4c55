import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mayRefuseGuardKey } from "../../../src/commands/inject/schema/strict-schema.ts";
import { example, helmBinary, ok, plugin, read, root, run, scratch, write } from "../../support/tools.ts";

/** Each run of Helm takes as long as the baseline of `lint`'s goal, so their number decides whether that is met. */
async function lint(...charts) {
  const notes = write(scratch(), { helm: '#!/bin/sh\necho "$1" >>"$0.runs"\nexec "$HELM" "$@"\n' });
  chmodSync(join(notes, "helm"), 0o755);
  const env = { HELM_BIN: join(notes, "helm"), HELM: helmBinary(4) };
  const { exitCode, stdout } = await run(process.execPath, [join(root, "bin/finalizer-guard.cjs"), "lint", ...charts], {
    env,
  });
  return {
    exitCode,
    refused: stdout.includes("inject would stop"),
    runs: read(notes, "helm.runs").trim().split("\n").length,
  };
}

const withSchema = (schema) => write(example("kiali-like"), { "values.schema.json": JSON.stringify(schema) });
const either = { anyOf: [{ type: "string" }, { type: "object" }] };

test("Helm runs once for each chart, guarded or not", async () => {
  const guarded = example("strimzi-like");
  await ok(plugin(["inject", guarded]));
  expect(await lint(guarded)).toEqual({ exitCode: 0, refused: false, runs: 1 });
  expect(await lint(example("kiali-like"), example("sdk-like"))).toEqual({ exitCode: 2, refused: false, runs: 2 });
});

test("what a schema says of the chart's other values costs no trial render", async () => {
  const chart = withSchema({ properties: { image: either } });
  expect(await lint(chart)).toEqual({ exitCode: 2, refused: false, runs: 1 });
  await ok(plugin(["inject", chart]));
});

test("what it says of all keys does, also behind a $ref", async () => {
  const top = { allOf: [{ propertyNames: { not: { pattern: "Guard$" } } }] };
  const chart = withSchema({ $ref: "#/definitions/top", definitions: { top } });
  expect(await lint(chart)).toEqual({ exitCode: 2, refused: true, runs: 3 });
});

test.for([
  ["no schema", "", false],
  ["a closed map", { additionalProperties: false, properties: { a: {} } }, false],
  ["a choice below a key", { properties: { a: either } }, false],
  ["a key that is named like a keyword", { properties: { dependencies: {}, not: {} } }, false],
  ["a choice that the top does not use", { $ref: "#/$defs/a~1b", $defs: { "a/b": {}, either } }, false],
  ["a choice at the top", either, true],
  ["a choice two references away", { $ref: "#/$defs/a", $defs: { a: { $ref: "#/$defs/either" }, either } }, true],
  ["a limit beside a reference", { $ref: "#/$defs/a", maxProperties: 3, $defs: { a: {} } }, true],
  ["a reference to an anchor", { $ref: "#top" }, true],
  ["a reference to nothing", { $ref: "#/$defs/none" }, true],
  ["a reference to itself", { $ref: "#" }, true],
  ["a reference to another file", { properties: { a: { $ref: "other.json" } } }, true],
  ["an entry for the guard", { properties: { finalizerGuard: false } }, true],
  ["no JSON", "{", true],
])("whether only Helm can judge %s", ([, schema, expected]) => {
  expect(mayRefuseGuardKey(typeof schema === "string" ? schema : JSON.stringify(schema))).toBe(expected);
});
