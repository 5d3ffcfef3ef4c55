import { join } from "node:path";
import { describe, test } from "vitest";
import { edit, example, ok, plugin, read, scratch, write } from "../../support/tools.ts";

const addField = (chart, file) => edit(chart, file, (text) => text.replace(" protected:", " deletionPolicy:"));

async function warnings(chart) {
  const { stdout } = await plugin(["lint", chart, "-o", "json"]);
  return JSON.parse(stdout).charts[0].findings.filter(({ rule }) => rule === "scope-not-earned");
}

describe.concurrent("a scope that is written in a chart", () => {
  test("stays when a sign appears, and lint warns until that is suppressed", async ({ expect }) => {
    const chart = example("kiali-like");
    await ok(plugin(["inject", chart]));
    addField(chart, "crds/consoles.yaml");
    expect((await ok(plugin(["inject", chart]))).stdout).toContain("spec.deletionPolicy");
    expect(read(chart, "values.yaml")).toContain("scope: namespace");
    expect(JSON.parse((await ok(plugin(["inspect", chart, "-o", "json"]))).stdout)).toMatchObject({
      scope: "namespace",
      holdsData: expect.stringContaining("spec.deletionPolicy"),
      earned: { scope: "release", sign: { type: "field", field: "spec.deletionPolicy" } },
    });
    expect(await warnings(chart)).toMatchObject([{ message: expect.stringContaining("spec.deletionPolicy") }]);

    write(chart, { ".finalizer-guard.yaml": "lint: {ignore: [{rule: scope-not-earned, reason: only a cache}]}\n" });
    await ok(plugin(["lint", chart, "--strict"]));
  });

  test("is judged by CRDs that are off by default, as inject does", async ({ expect }) => {
    const chart = example("kiali-like");
    const definition = read(chart, "crds/consoles.yaml");
    write(chart, {
      "crds/consoles.yaml": "",
      "templates/crd.yaml": `{{- if .Values.installCRDs }}\n${definition}{{- end }}\n`,
      "values.yaml": `${read(chart, "values.yaml")}installCRDs: false\n`,
    });
    await ok(plugin(["inject", chart]));
    expect(read(chart, "values.yaml")).toContain("scope: namespace");
    expect(await warnings(chart)).toEqual([]);
    addField(chart, "templates/crd.yaml");
    expect(await warnings(chart)).toMatchObject([{ message: expect.stringContaining("spec.deletionPolicy") }]);
  });

  test("is judged in a subchart by that chart's operator alone", async ({ expect }) => {
    const umbrella = write(scratch(), { "Chart.yaml": "apiVersion: v2\nname: umbrella\nversion: 1.0.0\n" });
    const [guarded, other] = ["kiali-like", "sdk-like"].map((name) =>
      example(name, name, join(umbrella, "charts", name)),
    );
    await ok(plugin(["inject", guarded]));
    addField(other, "crds/caches.yaml");
    // Both examples name their objects after the release.
    edit(other, "templates/_helpers.tpl", (text) => text.replace("-operator", "-other-operator"));
    expect(await warnings(umbrella)).toEqual([]);
    addField(guarded, "crds/consoles.yaml");
    expect(await warnings(umbrella)).toHaveLength(1);
  });
});
