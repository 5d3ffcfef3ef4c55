import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { get, kubectl } from "../../support/cluster.ts";
import { libraryRepository } from "../../support/library.ts";
import { scenario } from "../../support/scenario.ts";
import { example, helm, helmBinary, helmHome, helms, ok, plugin, scratch, write } from "../../support/tools.ts";

let repository: string;
beforeAll(async () => {
  repository = await libraryRepository();
});

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("a chart that is guarded by the library chart installs, and uninstalls cleanly", async (t) => {
    const s = await scenario(t, "grafana-like", { major, guard: ["--library", repository] });
    await ok(helm(major, ["dependency", "update", s.chart], { env: helmHome() }));
    await s.install();
    await s.finalizersOn();
    // Helm's base64 inside the Secret's own.
    const { length } = Buffer.from(
      atob((await get("secrets", s.ns, "sh.helm.release.v1.rel.v1")).data.release),
      "base64",
    );
    console.log(`Helm ${major}: the whole record takes ${length} bytes`);
    t.expect(length).toBeLessThanOrEqual(60_000);
    await ok(s.uninstall());
    t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([[], [], undefined]);
    await s.noHookObjects();
  });
});

test("kustomize leaves the hook out, also with a prefix for its names", async () => {
  const folder = write(scratch(), {
    "kustomization.yaml": "namePrefix: prod-\nhelmCharts: [{name: kiali-like, releaseName: rel, namespace: ns}]\n",
  });
  await ok(plugin(["inject", example("kiali-like", "kiali-like", join(folder, "charts/kiali-like"))]));
  const { stdout } = await ok(kubectl(["kustomize", "--enable-helm", "--helm-command", helmBinary(3), folder]));
  const guards = parseManifests(stdout).filter(({ metadata }) => metadata.name.includes("finalizer-guard"));
  expect(guards.map(({ kind, metadata }) => [kind, metadata.labels["app.kubernetes.io/component"]])).toEqual([
    ["ConfigMap", "start"],
  ]);
});
