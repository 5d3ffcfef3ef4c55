import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { applyCrds, kubeconfig } from "../../support/cluster.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { scenario, shapes } from "../../support/scenario.ts";
import { helms, ok, scratch, snapshot, write } from "../../support/tools.ts";

const planOf = async (s) => guardsIn(parseManifests((await ok(s.helm(["get", "hooks", "rel"]))).stdout))[0]?.plan;

describe.concurrent("install and upgrade", () => {
  const every = Object.keys(shapes).map((which, index) => [which, helms[index % 2]]);
  test.for(every)("%s is installed, upgraded, rolled back and removed by Helm %i alone", async ([which, major], t) => {
    const s = await scenario(t, which, { major, guard: false });
    const [before, temporary] = [snapshot(s.chart), scratch()];
    const env = { KUBECONFIG: kubeconfig, TMPDIR: temporary };
    await ok(s.helm(["package", s.chart]));
    const archive = join(s.folder, `${s.id}-0.1.0.tgz`);
    // Helm can look for a kind a moment before discovery lists it.
    await applyCrds(s.chart);
    const [first, second] = major === 3 ? [s.chart, archive] : [archive, s.chart];
    await ok(s.plugin(["install", "rel", first], { env }));
    const upgraded = await ok(
      s.plugin(["upgrade", "rel", second, "--set", "tolerations[0].operator=Exists", "-o", "json"], { env }),
    );
    t.expect(JSON.parse(upgraded.stdout)).toMatchObject({
      version: 2,
      config: { tolerations: [{ operator: "Exists" }] },
    });
    await ok(s.helm(["rollback", "rel", "1"]));
    await s.finalizersOn();
    t.expect(await s.outside()).toHaveLength(s.shape.own);

    await ok(s.uninstall());
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
    t.expect([snapshot(s.chart), readdirSync(temporary)]).toEqual([before, []]);
  });

  for (const major of helms)
    inTurn(major)(`the choices stay in the release, however Helm ${major} reuses values`, async (t) => {
      const s = await scenario(t, "strimzi-like", { major, guard: false });
      await applyCrds(s.chart);
      write(s.folder, { "guard.yaml": `kinds: {exclude: [${s.resource("brokers")}]}\n` });
      const deployed = async (...flags) => {
        await ok(s.plugin(["upgrade", "--install", "rel", s.chart, ...flags]));
        const { policy, kinds } = await planOf(s);
        return [policy.scope, kinds.find(({ resource }) => resource === s.resource("brokers")).role];
      };
      const idle = ["--set", "replicas=0,broker="];
      t.expect(await deployed(...idle, "--scope", "cluster", "--config", "guard.yaml")).toEqual([
        "cluster",
        "excluded",
      ]);
      t.expect(await deployed(...idle)).toEqual(["cluster", "excluded"]);
      // Helm would keep the old chart's default here, and then the value that outweighed it.
      t.expect(await deployed("--reuse-values", "--scope", "namespace")).toEqual(["namespace", "excluded"]);
      write(s.folder, { "narrow.yaml": "scope: release\n" });
      for (const [flags, cause] of [
        [["--scope=release"], "wider than --scope"],
        [["--config=narrow.yaml", "--allow-harm"], "wider than the configuration's scope"],
      ]) {
        const unasked = await s.plugin(["upgrade", "rel", s.chart, ...flags, "-f", "/dev/null"]);
        t.expect([unasked.exitCode, unasked.stderr]).toEqual([2, t.expect.stringContaining(cause)]);
      }
      t.expect(await deployed("--scope=release")).toEqual(["release", "excluded"]);
      t.expect(JSON.parse((await ok(s.helm(["get", "values", "rel", "-o", "json"]))).stdout).replicas).toBe(0);

      await ok(s.helm(["upgrade", "rel", s.chart, ...idle]));
      t.expect(await planOf(s)).toBeUndefined();
    });

  test("a chart that needs the cluster to render is guarded too", async (t) => {
    const s = await scenario(t, "kiali-like", { major: 3, guard: false });
    const needs = ['.Capabilities.APIVersions.Has "v1/Pod"', 'lookup "v1" "Namespace" "" "default"'];
    write(s.chart, {
      "templates/needs.yaml": needs.map((need) => `{{ if not (${need}) }}{{ fail "no cluster" }}{{ end }}`).join(""),
    });
    await ok(s.plugin(["install", "rel", s.chart, "--set", "replicas=0,console="]));
    t.expect((await planOf(s)).kinds.map(({ resource }) => resource)).toEqual([s.resource()]);
  });
});
