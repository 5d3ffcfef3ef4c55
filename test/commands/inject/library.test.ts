import { createHash } from "node:crypto";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dependencyIn, withDependency } from "../../../src/commands/inject/library/dependency.ts";
import { choicesIn } from "../../../src/guard/facts.ts";
import { libraryChartFiles, libraryText } from "../../../src/guard/library/library.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { hookFile, libraryFile, version } from "../../support/library.ts";
import { releasedChart } from "../../support/released.ts";
import {
  edit,
  example,
  helm,
  helms,
  ok,
  plugin,
  read,
  rendered,
  scratch,
  snapshot,
  write,
} from "../../support/tools.ts";

const repository = "https://charts.example.com";
const inject = (...args) => ok(plugin(["inject", ...args]));
const lines = (text = "") => text.split("\n").length - 1;
const fetchLibrary = (chart, change = (text) => text) =>
  write(
    join(chart, "charts/finalizer-guard-library"),
    Object.fromEntries(Object.entries(libraryChartFiles()).map(([file, text]) => [file, change(text)])),
  );

test("the library's header has its version, its licence and a checksum that the command in it gives", () => {
  const [seal, ...rest] = libraryText().split(/(?<=\n)/);
  expect(seal).toContain(`version=${version} checksum=${createHash("sha256").update(rest.join("")).digest("hex")})`);
  expect(rest.slice(0, 8).join("")).toMatch(/SPDX-License-Identifier: Apache-2.0[\s\S]*Source:[\s\S]*sha256sum/);
  expect(rest.length).toBeLessThan(900);
});

describe.concurrent("a vendored library", () => {
  test.for(["kiali-like", "strimzi-like"])("leaves little to review in %s", async (name, { expect }) => {
    const chart = write(example(name), { "values.schema.json": '{\n  "type": "object"\n}\n' });
    const before = snapshot(chart);
    const { stdout } = await inject(chart);
    const { [libraryFile]: library, ...after } = snapshot(chart);
    const added = Object.keys(after).map((file) => lines(after[file]) - lines(before[file]));
    expect(library).toBe(libraryText());
    expect(added.filter(Boolean)).toHaveLength(4);
    expect(added.reduce((sum, more) => sum + more)).toBeLessThanOrEqual(100);
    expect(lines(after["values.yaml"]) - lines(before["values.yaml"])).toBeLessThanOrEqual(15);
    expect(stdout).toMatch(
      new RegExp(`Image: docker.io/library/node:[\\s\\S]*  delete in .*s\\.${name}\\.example\\.com`),
    );

    const [{ plan }] = guardsIn(await rendered(chart));
    expect(choicesIn(read(chart, hookFile)).plan).toEqual({ kinds: plan.kinds, carriers: plan.carriers });
  });

  test("the rights in the template are the ones that are granted", async ({ expect }) => {
    const chart = example("kiali-like");
    await inject(chart);
    edit(chart, hookFile, (text) => text.replace("[cronjobs, jobs]", "[jobs]"));
    const rules = (await rendered(chart)).flatMap((object) => object.rules ?? []);
    expect(
      new Set(rules.filter(({ apiGroups }) => apiGroups[0] === "batch").flatMap(({ resources }) => resources)),
    ).toEqual(new Set(["jobs"]));
  });

  test("of a later version is never replaced, and of an earlier one it is", async ({ expect }) => {
    const chart = example("kiali-like");
    await inject(chart);
    const current = snapshot(chart);
    edit(chart, libraryFile, (text) => text.replace(`version=${version}`, "version=0.10.0"));
    const later = snapshot(chart);
    expect(await plugin(["inject", chart, "--force"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/later version.*0\.10\.0[\s\S]*helm plugin update/),
    });
    expect((await ok(plugin(["lint", chart, "--fix"]))).stdout).toContain("warning [guard-newer]");
    expect(snapshot(chart)).toEqual(later);

    edit(chart, libraryFile, (text) => text.replace("version=0.10.0", "version=0.1.9"));
    expect((await ok(plugin(["lint", chart]))).stdout).toMatch(/warning \[guard-stale\]\n.*older version.*0\.1\.9/);
    await inject(chart);
    expect(snapshot(chart)).toEqual(current);
  });
});

describe.concurrent("the library chart", () => {
  test("takes the vendored file's place, is bumped in one line, and goes without a trace", async ({ expect }) => {
    const keys = ["fullnameOverride", "image", "replicas", "tolerations", "console"].map((key) => [key, {}]);
    const schema = JSON.stringify({ additionalProperties: false, properties: Object.fromEntries(keys) });
    const chart = write(example("kiali-like"), { "values.schema.json": schema });
    const original = snapshot(chart);
    await inject(chart);
    const [vendored, objects] = [snapshot(chart), await rendered(chart)];
    expect((await inject(chart, "--library", repository)).stderr).toContain("helm dependency update");
    expect([existsSync(join(chart, libraryFile)), dependencyIn(read(chart, "Chart.yaml"))]).toEqual([
      false,
      { version, repository },
    ]);

    const bumped = join(scratch(), "bumped");
    cpSync(chart, bumped, { recursive: true });
    edit(bumped, "Chart.yaml", (text) => text.replace(`version: ${version}`, "version: 9.0.0"));
    fetchLibrary(bumped, (text) => text.replace(`version: ${version}`, "version: 9.0.0"));
    expect(await rendered(bumped)).toEqual(objects);
    await Promise.all([inject(bumped, "--check"), ok(plugin(["lint", bumped, "--strict"]))]);
    fetchLibrary(bumped, (text) => text.replace("backoffLimit: 0", "backoffLimit: 1"));
    expect((await plugin(["lint", bumped])).stdout).toContain("error [guard-broken]");

    await inject(chart, "--no-library");
    expect(snapshot(chart)).toEqual(vendored);
    await inject(chart, "--library", repository);
    await ok(plugin(["eject", chart]));
    expect(snapshot(chart)).toEqual(original);
  });

  test("subcharts with guards of different versions each get their own", async ({ expect }) => {
    const dependencies = ["a", "b", "c", "grafana-like"].map((name) => ({ name, version: "*" }));
    const umbrella = write(scratch(), {
      "Chart.yaml": JSON.stringify({ apiVersion: "v2", name: "umbrella", version: "1.0.0", dependencies }),
    });
    const [a, b, c] = ["a", "b", "c"].map((name) => example("kiali-like", name, join(umbrella, "charts", name)));
    await Promise.all([inject(a, "--library", repository), inject(b, "--library", repository), inject(c)]);
    // As the build would: another text gives its definitions other names.
    const retrying = (times) => (text) =>
      text.replace("backoffLimit: 0", `backoffLimit: ${times}`).replace(/finalizer-guard\.[0-9a-f]{12}/g, `$&${times}`);
    fetchLibrary(a, retrying(1));
    fetchLibrary(b, retrying(2));
    cpSync(releasedChart("guarded").chart, join(umbrella, "charts", "d"), { recursive: true });
    rmSync(join(umbrella, "charts/d/values.schema.json"));
    for (const major of helms) {
      const jobs = (await rendered(umbrella, [], { major })).filter(
        ({ kind, metadata }) => kind === "Job" && !metadata.name.endsWith("-check"),
      );
      expect(Object.fromEntries(jobs.map(({ source, spec }) => [source.split("/")[2], spec.backoffLimit]))).toEqual({
        a: 1,
        b: 2,
        c: 0,
        "grafana-like": 0,
      });
      await ok(helm(major, ["lint", umbrella]));
    }
  });
});

const head = "apiVersion: v2\nname: a\nversion: 1.0.0\n";
test.for([
  ["none", head],
  ["CRLF", head.replaceAll("\n", "\r\n")],
  ["an end of the document", `---\n${head}...\n`],
  ["a list with comments", `${head}dependencies:\n  # why\n  - name: b  # this\n    version: 1.x\n\n# next\nhome: x\n`],
  ["an unindented list", `dependencies:\n- name: b\n  tags:\n  - c\n${head}`],
  ["an empty list", `${head}dependencies: []\n`],
  ["a list in brackets", `${head}dependencies: [{name: b}]\n`],
])("a Chart.yaml with %s takes the dependency, a bump, and its removal", ([, text]) => {
  const wanted = { version: "1.2.3", repository: "@odd: #name" };
  const added = withDependency(text, wanted);
  expect(dependencyIn(added)).toEqual(wanted);
  expect(withDependency(added, { ...wanted, version: "1.2.4" })).toBe(added.replace("1.2.3", "1.2.4"));
  expect(withDependency(added, undefined)).toBe(text);
});

test("a chart of Helm 2's kind cannot have the dependency", () => {
  expect(() => withDependency(head.replace("v2", "v1"), { version, repository })).toThrow(/apiVersion v2/);
});
