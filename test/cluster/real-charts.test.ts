import { isDeepStrictEqual } from "node:util";
import { describe, test } from "vitest";
import { isGuardObject } from "../../src/guard/names.ts";
import { guardsIn } from "../../src/guard/rendered-guard.ts";
import { parseManifests } from "../../src/helm/parse-manifests.ts";
import { create, kubeconfig, kubectl, remove } from "../support/cluster.ts";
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
      // With the word of its last revision in the cluster, the chart's own check has something to compare.
      const marker = manifests.find(({ data }) => data?.["revision.json"]);
      await ok(
        kubectl(["apply", "-n", namespace, "-f", "-"], { input: JSON.stringify({ ...marker, source: undefined }) }),
      );
      const upgrade = ["template", "rel", chart, ...values, "-n", namespace, "--is-upgrade", "--dry-run=server"];
      if (major === 3) await ok(helm(major, upgrade, { env: { KUBECONFIG: kubeconfig } }));
      await remove("configmaps", namespace, marker.metadata.name);
      const items = manifests.filter(isGuardObject).map(({ source: _, ...object }) => object);
      const input = JSON.stringify({ apiVersion: "v1", kind: "List", items });
      await ok(kubectl(["create", "--dry-run=server", "--warnings-as-errors", "-f", "-"], { input }));
    }
    expect((await helm(4, ["lint", "--strict", chart, ...renderFlags])).exitCode).toBe(lintedBefore.exitCode);
    await ok(plugin(["inject", chart, "--check"], { major: 3 }));
    await ok(plugin(["eject", chart]));
    expect(snapshot(chart)).toEqual(original);
  });

  test.for(realCharts)("install --dry-run renders %s as Helm does, apart from the guard", async (name, { expect }) => {
    const { chart, values } = copyOfRealChart(name);
    const args = ["install", "dry", chart, ...values, "-n", "dry", "--dry-run", "-o", "json"];
    for (const major of helms) {
      const options = { major, env: { KUBECONFIG: kubeconfig } };
      const [plain, again] = [await helm(major, args, options), await helm(major, args, options)];
      const guarded = await plugin(args, options);
      // A dry run installs no CRD from crds/, and Helm may then refuse the chart's own objects.
      expect(guarded.exitCode).toBe(plain.exitCode);
      if (plain.exitCode !== 0) continue;
      const [one, other, ours] = [plain, again, guarded].map(({ stdout }) => {
        const { manifest, hooks = [] } = JSON.parse(stdout);
        return parseManifests([manifest, ...hooks.map((hook) => hook.manifest)].join("\n---\n"));
      });
      // Some charts make new certificates in every render.
      const steady = (all) => all.map((object, at) => (isDeepStrictEqual(one[at], other[at]) ? object : object.kind));
      expect(steady(ours.filter((object) => !isGuardObject(object)))).toEqual(steady(one));
      expect(guardsIn(ours)).toHaveLength(guarded.stderr.includes("as it is") ? 0 : 1);
    }
  });
});
