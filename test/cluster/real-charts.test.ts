import { describe, test } from "vitest";
import { isGuardObject } from "../../src/guard/names.ts";
import { guardsIn } from "../../src/guard/rendered-guard.ts";
import { create, kubectl, remove } from "../support/cluster.ts";
import { copyOfRealChart, realCharts } from "../support/real-charts.ts";
import { helm, helms, ok, plugin, rendered, snapshot } from "../support/tools.ts";

describe.concurrent("real charts", () => {
  if (realCharts.length === 0) test.skip("FINALIZER_GUARD_CHARTS names no folder of charts");

  test.for(realCharts)("%s takes the hook and gives it back", async (name, { expect, onTestFinished }) => {
    const { chart, values } = copyOfRealChart(name);
    const original = snapshot(chart);
    const namespace = `real-${name}`;
    await create("namespaces", {
      metadata: { name: namespace, labels: { "pod-security.kubernetes.io/warn": "restricted" } },
    });
    onTestFinished(() => remove("namespaces", undefined, namespace));
    const renderFlags = [...values, "-n", namespace, "--kube-version", "1.34.0"];
    const lintedBefore = await helm(4, ["lint", "--strict", chart, ...renderFlags]);

    const { operators, hooks } = JSON.parse((await ok(plugin(["inspect", chart, ...values, "-o", "json"]))).stdout);
    const hasOwnGuard = hooks.some(({ purpose }) => ["drains", "gates"].includes(purpose));
    expect((await plugin(["lint", chart, ...values])).exitCode).toBe(operators.length > 0 && !hasOwnGuard ? 2 : 0);
    if (operators.length === 0) return;

    await ok(plugin(["inject", chart, ...values, ...(hasOwnGuard ? ["--force"] : [])]));
    expect((await ok(plugin(["lint", chart]))).stdout).not.toContain("[guard-");
    for (const major of helms) {
      const manifests = await rendered(chart, renderFlags, { major });
      const planned = guardsIn(manifests)[0].plan.operators;
      expect(planned).toHaveLength(operators.length);
      for (const { kind, name } of planned)
        expect(manifests.map((object) => `${object.kind}/${object.metadata.name}`)).toContain(`${kind}/${name}`);
      const items = manifests.filter(isGuardObject).map(({ source: _, ...object }) => object);
      const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
      await ok(kubectl(["create", "--dry-run=server", "--warnings-as-errors", "-f", "-"], { input }));
    }
    expect((await helm(4, ["lint", "--strict", chart, ...renderFlags])).exitCode).toBe(lintedBefore.exitCode);
    await ok(plugin(["inject", chart, "--check"], { major: 3 }));
    await ok(plugin(["eject", chart]));
    expect(snapshot(chart)).toEqual(original);
  });
});
