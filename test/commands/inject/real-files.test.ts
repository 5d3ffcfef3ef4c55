import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { describe, expect, test } from "vitest";
import { readArchive } from "../../../src/chart/archive.ts";
import { parseYaml } from "../../../src/chart/files.ts";
import { findEntry } from "../../../src/commands/inject/schema/schema-entry.ts";
import { inspectRendered } from "../../../src/commands/inspect/inspect-rendered.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { asYaml, identity, rule, workload } from "../../support/manifests.ts";
import { edit, example, helms, ok, plugin, rendered, scratch, snapshot, write } from "../../support/tools.ts";

function archiveOf(...entries) {
  const blocks = entries.flatMap(({ text = "", ...fields }) => {
    const header = new Header({ type: "File", size: text.length, mode: 0o644, ...fields });
    header.encode();
    return [header.block, Buffer.from(text.padEnd(Math.ceil(text.length / 512) * 512, "\0"))];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

describe.concurrent("files as people save them", () => {
  test("after git converts the line ends, the guard is still up to date, renders the same, and comes out again", async ({
    expect,
  }) => {
    const chart = write(example("kiali-like"), { "values.schema.json": '{\n  "properties": {}\n}\n' });
    const toCrlf = (files) =>
      Object.fromEntries(Object.entries(files).map(([file, text]) => [file, text.replaceAll("\n", "\r\n")]));
    const original = toCrlf(snapshot(chart));
    await ok(plugin(["inject", chart, "--namespace-guard"]));
    const [before] = guardsIn(await rendered(chart));
    write(chart, toCrlf(snapshot(chart)));
    await Promise.all([ok(plugin(["inject", chart, "--check"])), ok(plugin(["lint", "--strict", chart]))]);
    for (const major of helms)
      expect(guardsIn(await rendered(chart, [], { major }))).toMatchObject([
        { plan: before.plan, engine: before.engine },
      ]);
    await ok(plugin(["eject", chart]));
    expect(snapshot(chart)).toEqual(original);
  });

  test("braces, quotes and newlines in the configuration and in values stay text", async ({ expect }) => {
    const odd = 'a{{ fail "no" }}"\n}}{{{ [[facts]]';
    const chart = write(example("kiali-like"), {
      ".finalizer-guard.yaml": `# mine\n${JSON.stringify({ carriers: [{ resource: "services", finalizers: [odd] }] })}`,
    });
    await ok(plugin(["inject", chart]));
    const values = join(
      write(scratch(), {
        values: JSON.stringify({ finalizerGuard: { podAnnotations: { odd }, selector: { matchLabels: { odd } } } }),
      }),
      "values",
    );
    const objects = await rendered(chart, ["-f", values]);
    expect(guardsIn(objects)[0].plan).toMatchObject({
      carriers: [{ finalizers: [odd] }],
      policy: { selector: { matchLabels: { odd } } },
    });
    expect(objects.find(({ kind }) => kind === "Job").spec.template.metadata.annotations.odd).toBe(odd);
    expect((await plugin(["inject", chart, "--image", 'x"{{'])).stderr).toContain("is not an image reference");
  });

  test("links are followed for reading, but nothing is written through one that leaves the chart", async ({
    expect,
  }) => {
    const [chart, outside] = [example("kiali-like"), scratch()];
    const moveOut = (name) => {
      renameSync(join(chart, name), join(outside, name));
      symlinkSync(join(outside, name), join(chart, name));
    };
    moveOut("crds");
    await ok(plugin(["inject", chart, "--dry-run"]));
    for (const name of ["values.yaml", "templates"]) {
      moveOut(name);
      const before = snapshot(outside);
      expect((await plugin(["inject", chart])).stderr).toMatch(new RegExp(`^Error: ${name}.* leads out of the chart`));
      await ok(plugin(["inject", chart, "--destination", join(scratch(), "copy")]));
      expect(snapshot(outside)).toEqual(before);
    }
    mkdirSync(join(chart, "loop"));
    symlinkSync(chart, join(chart, "loop", "back"));
    expect((await plugin(["inject", chart])).stderr).toContain("links to a folder that holds it");
  });

  test("an archive cannot write outside the destination", async ({ expect }) => {
    const folder = write(scratch(), {
      "bad.tgz": archiveOf({ path: "c/Chart.yaml", text: "name: c" }, { path: "c/../../escaped", text: "x" }),
    });
    expect((await plugin(["inject", join(folder, "bad.tgz"), "--destination", join(folder, "out")])).stderr).toContain(
      "lies outside the chart",
    );
    expect([readdirSync(folder), existsSync(join(folder, "../escaped"))]).toEqual([["bad.tgz"], false]);
  });

  test("inject warns when a release comes near what Helm can store", async ({ expect }) => {
    const chart = example("kiali-like");
    expect((await ok(plugin(["inject", chart]))).stderr).toBe("");
    write(chart, { "blob.bin": randomBytes(600_000) });
    expect((await ok(plugin(["inject", chart]))).stderr).toMatch(/takes about \d+% of the 1 MiB/);
  });
});

test("rendered input: a byte order mark, CRLF, markers, merge keys, duplicate keys and a v1beta1 CRD", () => {
  const crd = [
    "apiVersion: apiextensions.k8s.io/v1beta1",
    "kind: CustomResourceDefinition",
    "metadata: {name: widgets.acme.io, annotations: null}",
    "base: &base {group: acme.io, version: v1}",
    "spec: {}",
    "spec:\n  <<: *base\n  names: {plural: widgets, kind: Widget}",
    "...\n",
  ].join("\n");
  const { inventory } = inspectRendered(
    `\ufeff${crd}${asYaml(workload("op"), identity("op", [rule("acme.io", "widgets")]))}`.replaceAll("\n", "\r\n"),
    "test",
    {},
  );
  expect(inventory.kinds).toMatchObject([
    { resource: "widgets.acme.io", role: "managed", crd: { storedVersion: "v1" } },
  ]);
});

test("yes and on are booleans in a chart's files, as for Helm", () => {
  expect(parseYaml("a: yes\nb: off\n", "values.yaml")).toEqual([{ a: true, b: false }]);
});

const laughs = `a0: &a0 [x, x, x, x]\n${Array.from({ length: 20 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(4).fill(`*a${n}`)}]\n`).join("")}`;
const deep = `a: ${"[".repeat(5000)}${"]".repeat(5000)}`;

test.for([
  ["aliases in a manifest", () => parseManifests(laughs), /through its YAML aliases/],
  ["a list that holds itself", () => parseManifests("&l {kind: List, items: [*l]}"), /levels deep/],
  ["nesting in a manifest", () => parseManifests(deep), /not valid YAML at line 1.*(nest|depth)/i],
  ["aliases in values", () => parseYaml(laughs, "values.yaml"), /values.yaml.*alias/],
  ["CR alone as a line end", () => parseYaml("a: 1\rb: 2\r", "values.yaml"), /lone carriage return/],
  ["nesting in values", () => parseYaml(deep, "values.yaml"), /values.yaml/],
  ["nesting in a schema", () => findEntry(`{"a": ${"[".repeat(5000)}`, "a"), /levels deep/],
  ["an absolute path in an archive", () => readArchive(archiveOf({ path: "/etc/x" }), "a.tgz"), /lies outside/],
  [
    "a link in an archive",
    () => readArchive(archiveOf({ path: "c/templates", type: "SymbolicLink", linkpath: "/tmp" }), "a.tgz"),
    /is a link/,
  ],
  [
    "an archive that unpacks to too much",
    () => readArchive(gzipSync(Buffer.alloc(101 * 2 ** 20), { level: 1 }), "a.tgz"),
    /more than 100 MiB/,
  ],
  ["an archive in an archive", () => readArchive(gzipSync(archiveOf({ path: "c/x" })), "a.tgz"), /no tar archive/],
])("%s is refused", ([, read, message]) => {
  expect(read).toThrow(message);
});

test("input and files past the size limits are refused", async () => {
  expect((await plugin(["lint", "-"], { input: Buffer.alloc(129 * 2 ** 20, "#") })).stderr).toContain(
    "stdin is larger than 128 MiB",
  );
  const chart = edit(example("kiali-like"), "Chart.yaml", (text) => text + "#".repeat(5 * 2 ** 20));
  expect((await plugin(["lint", chart])).stderr).toContain("Chart.yaml is larger than 5 MiB");
});
