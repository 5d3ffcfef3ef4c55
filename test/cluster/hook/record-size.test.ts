import { describe, test } from "vitest";
import { get } from "../../support/cluster.ts";
import { scenario } from "../../support/scenario.ts";
import { helms, ok, plugin } from "../../support/tools.ts";

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("a vendored guard adds at most 125 KB to the release's record, after gzip", async (t) => {
    const s = await scenario(t, "grafana-like", { major, guard: false });
    const sizeOf = async (revision) => {
      const { data } = await get("secrets", s.ns, `sh.helm.release.v1.rel.v${revision}`);
      // Helm's base64 inside the Secret's own.
      return Buffer.from(atob(data.release), "base64").length;
    };
    const values = [...s.shape.bare, "--set", "replicas=0"];
    await s.install(values);
    await ok(plugin(["inject", s.chart, "--namespace-guard"], { major }));
    await ok(s.helm(["upgrade", "rel", s.chart, ...values]));
    const added = (await sizeOf(2)) - (await sizeOf(1));
    console.log(`Helm ${major}: the guard adds ${added} bytes`);
    t.expect(added).toBeGreaterThan(0);
    t.expect(added).toBeLessThanOrEqual(125_000);
  });
});
