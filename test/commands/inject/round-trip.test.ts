import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { edit, example, helm, helms, ok, plugin, read, snapshot, write } from "../../support/tools.ts";

const strictSchema = `${JSON.stringify({ type: "object", additionalProperties: false, properties: Object.fromEntries(["fullnameOverride", "image", "replicas", "tolerations", "console"].map((key) => [key, {}])) }, null, 4)}\n`;

describe.concurrent("inject and eject", () => {
  for (const major of helms) {
    test(`Helm ${major}: a second inject changes nothing, the chart lints, and eject restores every byte`, async ({
      expect,
    }) => {
      const chart = write(example("kiali-like"), { "values.schema.json": strictSchema });
      const original = snapshot(chart);
      expect((await plugin(["inject", chart, "--check"], { major })).exitCode).toBe(2);
      expect((await ok(plugin(["inject", chart, "--dry-run"], { major }))).stdout).toContain(
        "+++ b/templates/finalizer-guard/hook.yaml",
      );
      expect(snapshot(chart)).toEqual(original);

      await ok(
        plugin(
          ["inject", chart, "--scope", "release", "--image", "mirror.test:5000/node:22", "--set", "console=other"],
          { major },
        ),
      );
      const injected = snapshot(chart);
      expect(injected["values.yaml"].startsWith(original["values.yaml"])).toBe(true);
      // The other Helm, and no flags: what they said was saved.
      await ok(plugin(["inject", chart], { major: 7 - major }));
      await ok(plugin(["inject", chart, "--check"], { major }));
      expect(snapshot(chart)).toEqual(injected);
      await ok(helm(major, ["lint", "--strict", chart]));
      expect((await helm(major, ["template", chart, "--set", "finalizerGuard.scop=cluster"])).stderr).toContain("scop");

      await ok(plugin(["eject", chart], { major }));
      expect(snapshot(chart)).toEqual(original);
    });
  }

  test("an edited file of ours, or another's in its place, is overwritten only with --force", async ({ expect }) => {
    const chart = write(example("kiali-like"), { "templates/finalizer-guard/hook.yaml": "# mine\n" });
    const refusal = async (command, words) => {
      const before = snapshot(chart);
      const { exitCode, stderr } = await plugin([command, chart]);
      expect([exitCode, stderr]).toEqual([2, expect.stringMatching(words)]);
      expect(snapshot(chart)).toEqual(before);
    };
    await refusal("inject", /hook.yaml: inject did not write it[\s\S]*--force/);
    await ok(plugin(["inject", chart, "--force"]));
    edit(chart, "templates/finalizer-guard/hook.yaml", (text) => text.replace("[consoles]", "[consoles, others]"));
    await refusal("inject", /hook.yaml: it was edited/);
    await refusal("eject", /hook.yaml: it was edited/);
    await ok(plugin(["inject", chart, "--force"]));
    expect(read(chart, "templates/finalizer-guard/hook.yaml")).not.toContain("others");
  });

  test("an edited values block stands, and becomes the default for --reuse-values", async ({ expect }) => {
    const chart = example("kiali-like");
    await ok(plugin(["inject", chart]));
    edit(chart, "values.yaml", (text) => text.replace("scope: namespace", "scope: release"));
    const values = read(chart, "values.yaml");
    await ok(plugin(["inject", chart]));
    expect(read(chart, "templates/finalizer-guard/hook.yaml")).toContain("scope: release");
    expect((await plugin(["inject", chart, "--scope", "cluster"])).stderr).toContain(
      "block was edited, and has scope release",
    );
    expect(read(chart, "values.yaml")).toBe(values);
  });

  test("an author's configuration is obeyed, and neither written nor removed", async ({ expect }) => {
    const chart = write(example("strimzi-like"), { ".finalizer-guard.yaml": "# mine\nscope: release\n" });
    const original = snapshot(chart);
    expect((await ok(plugin(["inject", chart]))).stdout).toContain('With scope "release"');
    expect((await plugin(["inject", chart, "--scope", "cluster"])).stderr).toContain(
      "contradicts .finalizer-guard.yaml",
    );
    await ok(plugin(["eject", chart]));
    expect(snapshot(chart)).toEqual(original);
  });

  test("a credential given with --set is not saved", async ({ expect }) => {
    const chart = example("kiali-like");
    await ok(plugin(["inject", chart, "--set", "auth.password=hunter2", "--set", "console=other"]));
    expect(JSON.stringify(snapshot(chart))).not.toContain("hunter2");
    expect(read(chart, ".finalizer-guard.yaml")).toContain("console=other");
  });

  test("inject repairs a guard whose operator template has moved", async ({ expect }) => {
    const chart = example("kiali-like");
    await ok(plugin(["inject", chart]));
    write(chart, { "templates/deployment.yaml": read(chart, "templates/operator.yaml") });
    rmSync(join(chart, "templates/operator.yaml"));
    expect((await helm(3, ["template", chart])).stderr).toContain("ifMovedInjectAgain");
    await ok(plugin(["inject", chart]));
    await ok(helm(3, ["template", chart]));
  });
});
