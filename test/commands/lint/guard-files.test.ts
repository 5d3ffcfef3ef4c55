import { chmodSync, cpSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, test } from "vitest";
import { hookFile, libraryFile } from "../../support/library.ts";
import { releasedChart } from "../../support/released.ts";
import { edit, example, helm, ok, plugin, scratch, write } from "../../support/tools.ts";

let guarded: string;
beforeAll(async () => {
  guarded = example("kiali-like");
  await ok(plugin(["inject", guarded]));
});

function copy() {
  const chart = join(scratch(), "chart");
  cpSync(guarded, chart, { recursive: true });
  return chart;
}

async function findings(chart, ...flags) {
  const { charts } = JSON.parse((await plugin(["lint", chart, "-o", "json", ...flags])).stdout);
  return charts[0].error ?? [...new Set(charts[0].findings.map(({ rule, severity }) => `${rule} ${severity}`))];
}

const replacing = (file, was, is) => (chart) => edit(chart, file, (text) => text.replace(was, is));
const removing = (file) => (chart) => rmSync(join(chart, file));
const renaming = (chart) => renameSync(join(chart, "templates/operator.yaml"), join(chart, "templates/op.yaml"));
const broken = "guard-broken error";

describe.concurrent("lint finds all that inject --check finds", () => {
  test.for([
    ["no template", removing(hookFile), broken, true],
    ["no library", removing(libraryFile), broken, true],
    ["a renamed template", renaming, broken, true],
    ["a widened role", replacing(hookFile, "[events]", "[events, secrets]"), broken],
    ["an edited library", replacing(libraryFile, "backoffLimit: 0", "backoffLimit: 1"), broken],
    ["a library that does not parse", replacing(libraryFile, "{{- end -}}", "{{"), broken],
    [
      "a new right of the operator",
      replacing("templates/rbac.yaml", "rules:\n", '$&  - {apiGroups: [""], resources: [secrets], verbs: [update]}\n'),
      "guard-stale error",
      true,
    ],
    [
      "a narrower configuration",
      (chart) => write(chart, { ".finalizer-guard.yaml": "scope: release\n" }),
      "guard-stale error",
      true,
    ],
    ["an edited value", replacing("values.yaml", "scope: namespace", "scope: release"), "guard-stale warning", true],
  ])("%s", async ([, change, finding, fixable], { expect }) => {
    const chart = copy();
    change(chart);
    expect([(await plugin(["inject", chart, "--check"])).exitCode, await findings(chart)]).toEqual([2, [finding]]);
    // An edit is someone's work, and only --force gives it up.
    expect(await findings(chart, "--fix")).toEqual(fixable ? [] : [finding]);
  });

  test("and nothing more when its own flags differ from the saved ones", async ({ expect }) => {
    expect(await findings(copy(), "--set", "console=,fullnameOverride=other", "-n", "far")).toEqual([]);
  });

  test.for([
    ["is sound", () => {}, ["guard-stale warning"]],
    ["has no Job", removing("templates/finalizer-guard/job.yaml"), [broken, "guard-stale warning"]],
    ["has no account", removing("templates/finalizer-guard/rbac.yaml"), [broken, "guard-stale warning"]],
    [
      "has an edited role",
      replacing("templates/finalizer-guard/rbac.yaml", "events", "secrets"),
      [broken, "guard-stale warning"],
    ],
  ])("in a released guard that %s", async ([, change, expected], { expect }) => {
    const { chart } = releasedChart("guarded");
    change(chart);
    expect(await findings(chart)).toEqual(expected);
  });

  test("--fix mends a released guard whose template was renamed", async () => {
    const { chart } = releasedChart("guarded");
    renaming(chart);
    await ok(plugin(["lint", chart, "--fix", "--strict"]));
    await ok(helm(3, ["template", chart]));
  });

  test("a chart that does not render for a fault of its own is no finding", async ({ expect }) => {
    const chart = write(copy(), { "templates/bad.yaml": '{{ include "gone" . }}' });
    expect(await findings(chart)).toMatchObject({ message: expect.stringContaining("does not render") });
  });

  test("lint does not advise an inject that may not write", async ({ expect }) => {
    const chart = example("kiali-like");
    chmodSync(join(chart, "values.yaml"), 0o444);
    expect((await plugin(["lint", chart])).stdout).toMatch(/inject would stop here: .* is read-only/);
  });
});
