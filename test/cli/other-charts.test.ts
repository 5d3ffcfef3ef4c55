import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { guardsIn } from "../../src/guard/rendered-guard.ts";
import { packaged, serve } from "../support/chart-server.ts";
import {
  edit,
  example,
  helms,
  ok,
  plugin,
  rendered,
  scratch,
  snapshot,
  templateCrds,
  write,
} from "../support/tools.ts";

describe.concurrent("other people's charts", () => {
  test.for(helms)(
    "Helm %i: an archive, a repository and an OCI reference give the same guarded copy",
    async (major, t) => {
      const archive = await packaged(example("kiali-like"));
      const host = await serve(archive, t);
      const copies = [];
      for (const reference of [
        [archive],
        ["kiali-like", "--repo", `http://${host}`],
        [`oci://${host}/charts/kiali-like`, "--version", "0.1.0", "--plain-http"],
      ]) {
        const destination = join(scratch(), "new", "guarded");
        await ok(plugin(["inject", ...reference, "--destination", destination], { major }));
        copies.push(snapshot(destination));
      }
      t.expect(copies[0]).toHaveProperty(["templates/finalizer-guard/hook.yaml"]);
      t.expect(copies.slice(1)).toEqual([copies[0], copies[0]]);
      t.expect((await plugin(["inject", archive], { major })).stderr).toContain("--destination");
    },
  );

  test("a destination is replaced only if it is an earlier copy, and only with --force", async ({ expect }) => {
    const chart = example("kiali-like");
    const original = snapshot(chart);
    const [taken, copy] = [write(scratch(), { precious: "x" }), join(scratch(), "copy")];
    expect((await plugin(["inject", chart, "--destination", taken, "--force"])).stderr).toContain(
      "is no copy of kiali-like",
    );
    expect((await plugin(["inject", chart, "--destination", chart, "--force"])).stderr).toContain("inside one another");
    await ok(plugin(["inject", chart, "--destination", copy]));
    expect((await plugin(["inject", chart, "--destination", copy])).exitCode).toBe(2);
    await ok(plugin(["inject", chart, "--destination", copy, "--force"]));
    expect([snapshot(chart), existsSync(join(taken, "precious"))]).toEqual([original, true]);
  });

  test("packaged and aliased subcharts get one guard, with a CRD that is off by default", async ({ expect }) => {
    const sub = templateCrds(example("kiali-like"));
    edit(sub, "templates/crd-consoles.yaml", (text) => `{{- if .Values.definitions }}\n${text}{{- end }}\n`);
    const dependencies = ["one", "two"]
      .map((alias) => `  - {name: kiali-like, version: 0.1.0, alias: ${alias}, condition: ${alias}.enabled}\n`)
      .join("");
    const umbrella = write(scratch(), {
      "Chart.yaml": `apiVersion: v2\nname: umbrella\nversion: 1.0.0\ndependencies:\n${dependencies}`,
      "values.yaml": "one: {fullnameOverride: first}\ntwo: {fullnameOverride: second}\n",
    });
    await packaged(sub, join(umbrella, "charts"));
    const { kinds } = JSON.parse((await ok(plugin(["inspect", umbrella, "-o", "json"]))).stdout);
    expect(kinds.find(({ role }) => role === "managed")).toEqual({
      resource: "consoles.kiali-like.example.com",
      role: "managed",
      before: [],
      reasons: [expect.stringContaining("--set one.definitions=true")],
    });

    await ok(plugin(["inject", umbrella]));
    for (const major of helms) {
      const operators = async (...args) =>
        guardsIn(await rendered(umbrella, args, { major })).map(({ plan }) => plan.operators.map(({ name }) => name));
      expect([await operators(), await operators("--set", "one.enabled=false")]).toEqual([
        [["first", "second"]],
        [["second"]],
      ]);
    }
  });

  test("inspect shows the order as a tree and as a diagram", async ({ expect }) => {
    const chart = write(example("strimzi-like"), {
      ".finalizer-guard.yaml": "order: [[topics.strimzi-like.example.com, brokers.strimzi-like.example.com]]",
    });
    expect((await ok(plugin(["inspect", chart]))).stdout).toContain(
      "  brokers.strimzi-like.example.com\n  └─ topics: the configuration says so",
    );
    expect((await ok(plugin(["inspect", chart, "-o", "mermaid"]))).stdout).toMatch(
      /^flowchart LR\n[\s\S]*k0 -.->\|before\| o0\n {2}k1 -->\|before\| k0$/,
    );
  });
});

test("a chart's folder that is named like a YAML file is still a chart", async ({ expect }) => {
  const chart = example("kiali-like", "kiali-like", join(scratch(), "chart.yaml"));
  expect((await ok(plugin(["inspect", chart]))).stdout).toContain("consoles.kiali-like.example.com");
});
