import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { blockBody } from "../../../src/commands/inject/values/written-values.ts";
import { defaultImage } from "../../../src/guard/image.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { readSeal, sealedTemplate } from "../../../src/guard/seal.ts";
import { hookFile, libraryFile } from "../../support/library.ts";
import { releasedChart } from "../../support/released.ts";
import { edit, example, helms, ok, plugin, read, rendered, scratch, snapshot, write } from "../../support/tools.ts";

const config = ".finalizer-guard.yaml";
const inject = (...args) => ok(plugin(["inject", ...args]));
const passes = (chart) => Promise.all([inject(chart, "--check"), ok(plugin(["lint", chart, "--strict"]))]);
const containerOf = async (chart, major = 4) =>
  (await rendered(chart, [], { major })).find(({ kind }) => kind === "Job").spec.template.spec.containers[0];
const hashes = "# Copyright The Authors\n#\n# SPDX-License-Identifier: Apache-2.0\n\n";
const braces = "{{/*\nSPDX-License-Identifier: Apache-2.0\n*/}}\n";

/** What a strict generator makes of values. */
const generated = (value) =>
  typeof value !== "object" || Array.isArray(value)
    ? {}
    : {
        additionalProperties: false,
        required: Object.keys(value),
        properties: Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, generated(inner)])),
      };
const generateSchema = (chart) =>
  write(chart, { "values.schema.json": JSON.stringify(generated(parse(read(chart, "values.yaml"))), null, 2) });

describe.concurrent("the repository's tools", () => {
  test.for([hashes, braces])("the licence header %j changes nothing, and stays", async (header, { expect }) => {
    const chart = example("kiali-like");
    await inject(chart);
    const objects = await rendered(chart);
    for (const file of [hookFile, libraryFile]) edit(chart, file, (text) => header + text);
    edit(chart, config, (text) => hashes + text);
    await passes(chart);
    expect(await rendered(chart)).toEqual(objects);
    await inject(chart, "--scope", "release");
    expect([read(chart, hookFile), read(chart, config)]).toEqual([
      expect.stringMatching(/SPDX[\s\S]*scope: release/),
      expect.stringMatching(/SPDX[\s\S]*scope: release/),
    ]);
    await ok(plugin(["eject", chart]));
  });

  test.for([[[]], [["--image", "mirror.test/node:22.1.0"]]])(
    "a bump of the tag passes, and stands, after inject %j",
    async ([flags], { expect }) => {
      const chart = example("kiali-like");
      await inject(chart, ...flags);
      const tag = `24.99.0@sha256:${"a".repeat(64)}`;
      edit(chart, "values.yaml", (text) => text.replace(/(?<= tag: ).*/, `"${tag}"`));
      await passes(chart);
      expect((await containerOf(chart)).image).toContain(`/node:${tag}`);
    },
  );

  test("a generated schema is left alone, and gives way no more than the block needs", async ({ expect }) => {
    const { chart } = releasedChart("guarded");
    generateSchema(chart);
    expect((await inject(chart)).stderr).toContain("refuses every finalizerGuard value that it does not name");
    expect(JSON.parse(read(chart, "values.schema.json")).properties.finalizerGuard.properties).toHaveProperty("purge");
    await inject(chart, "--no-namespace-guard");
    generateSchema(chart);
    await passes(chart);
    await inject(chart, "--namespace-guard");
  });

  test("one values file, however it is spelt, is saved once", async ({ expect }) => {
    const chart = write(example("kiali-like"), { "ci/on.yaml": "{}" });
    await inject(chart, "-f", `${chart}/ci//on.yaml`);
    const first = snapshot(chart);
    await ok(plugin(["inject", chart, "-f", "./ci/on.yaml", "-f", `${chart}/ci/../ci/on.yaml`], { cwd: chart }));
    expect(snapshot(chart)).toEqual(first);
  });

  test("--default-off writes a guard that users switch on, and lint still checks it", async ({ expect }) => {
    const chart = example("kiali-like");
    await inject(chart, "--default-off");
    const guards = async (...args) => guardsIn(await rendered(chart, args)).length;
    const enabled = ["--set", "finalizerGuard.enabled=true"];
    expect([await guards(), await guards("--set", "finalizerGuard=null"), await guards(...enabled)]).toEqual([0, 0, 1]);
    edit(chart, "values.yaml", (text) => text.replace(/(?<= tag: ).*/, '"24"'));
    expect((await passes(chart))[1].stdout).toContain("note [guard-off]");
    expect((await plugin(["lint", chart, "--set", "finalizerGuard.resources.limits.cpu=1m"])).stdout).toContain(
      "[hook-invalid]",
    );

    const copy = join(scratch(), "copy");
    await inject(example("kiali-like"), "--destination", copy, "--default-off");
    await inject(example("kiali-like"), "--destination", copy, "--force");
    expect(parse(read(copy, "values.yaml")).finalizerGuard.enabled).toBe(false);
    await inject(copy, "--no-default-off");
    expect(guardsIn(await rendered(copy))).toHaveLength(1);
  });

  test("the released form becomes this one, with its headers and every edit", async ({ expect }) => {
    const { chart } = releasedChart("guarded");
    const folder = "templates/finalizer-guard";
    for (const name of readdirSync(join(chart, folder))) edit(chart, `${folder}/${name}`, (text) => braces + text);
    edit(chart, "values.yaml", (text) =>
      text
        .replace(/ {4}limits:\n.*\n.*\n/, "")
        .replace("  purge: false", "  # Never: see the runbook.\n  purge: false")
        .replace("timeoutSeconds: 270", "timeoutSeconds: 100"),
    );
    const { resources } = await containerOf(chart);
    await inject(chart);
    await inject(chart, "--check");
    expect(readdirSync(join(chart, folder))).toEqual(["_library.tpl", "hook.yaml"]);
    expect([hookFile, libraryFile].map((file) => read(chart, file).startsWith(braces))).toEqual([true, true]);
    expect(read(chart, "values.yaml")).toContain("# Never: see the runbook.");
    expect(Object.keys(parse(read(chart, "values.yaml")).finalizerGuard).join(" ")).toBe(
      "enabled scope purge timeoutSeconds namespaceGuard image resources",
    );
    expect(Object.keys(resources)).toEqual(["requests"]);
    for (const major of helms) expect((await containerOf(chart, major)).resources).toEqual(resources);
  });
});

test.for([
  ["\ufeff# licence\r\n", "ours"],
  ["---\n{{- /* a */ -}}\n\n", "ours"],
  ["kind: Secret\n", "edited"],
  ['# {{ $_ := set .Values "a" 1 }}\n', "edited"],
  ["{{/* a */}}{{ fail . }}{{/* b */}}\n", "edited"],
])("a file with %j above its seal is %s", ([above, authorship]) => {
  expect(readSeal(above + sealedTemplate("body\n"), "file").authorship).toBe(authorship);
});

test.for([
  ["# @schema\n# type: string\n# @schema\na: b\n", "# additionalProperties: true"],
  ["## @param a The a\na: b\n", "## @skip finalizerGuard"],
  ["# +docs:section=A\na: b\n", "# +docs:property"],
])("in the values %j the block tells the generator %s, within yamllint's 80 columns", ([text, hint]) => {
  const body = blockBody({ enabled: true, scope: "release", image: defaultImage, namespaceGuard: false }, text);
  expect(body).toContain(hint);
  expect(body.split("\n").filter(({ length }) => length > 80)).toEqual([]);
});
