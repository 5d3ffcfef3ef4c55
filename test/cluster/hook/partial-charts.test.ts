import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { crds, create, get, list, remove, until } from "../../support/cluster.ts";
import { said, scenario } from "../../support/scenario.ts";
import { edit, ok, read, scratch, write } from "../../support/tools.ts";

const chartOf = (files) => write(scratch(), { "Chart.yaml": "apiVersion: v2\nname: part\nversion: 1.0.0\n", ...files });
const ingresses = "ingresses.networking.k8s.io";
const backend = { defaultBackend: { service: { name: "web", port: { number: 80 } } } };

/** Makes the example an operator with no CRD, which finalizes Ingresses. */
function withoutCrds({ chart }) {
  for (const path of ["crds", "templates/caches.yaml"]) rmSync(join(chart, path), { recursive: true });
  const rules =
    "  - {apiGroups: [networking.k8s.io], resources: [ingresses, ingresses/finalizers], verbs: [list, patch]}";
  edit(chart, "templates/rbac.yaml", (text) => text.replace(/ {2}- apiGroups: \[\w+\.example\.com\]\n.*\n.*/, rules));
  write(chart, {
    "files/operator.mjs": `import { backend, finalizing } from "./controller.mjs";
      const { add: setUp, remove: cleanUp } = backend("lb");
      await finalizing({ apiVersion: "networking.k8s.io/v1", plural: "ingresses", finalizer: "lb.test/x", setUp, cleanUp });`,
    "templates/ingress.yaml": `apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {name: own}\nspec: ${JSON.stringify(backend)}\n`,
  });
}

describe.concurrent("a chart that is only a part", () => {
  test("custom resources go in order, and nothing else does", async (t) => {
    const s = await scenario(t, "strimzi-like", { guard: false });
    const tenant = chartOf({
      "values.yaml": read(s.chart, "values.yaml"),
      "templates/all.yaml": read(s.chart, "templates/resources.yaml"),
    });
    await Promise.all([s.install(s.shape.bare), ok(s.plugin(["inject", tenant, "--scope", "cluster"]))]);
    await ok(s.helm(["install", "tenant", tenant]));
    await s.add("topics", "unrelated");
    await s.addFinalized("needy");
    await s.finalizersOn(3);
    t.expect(said(await s.uninstall([], "tenant"))).toMatch(/needy .* would be destroyed: .* refers to Broker/);

    await remove(s.resource(), s.ns, "needy");
    await until("it is gone", async () => !(await get(s.resource(), s.ns, "needy")));
    t.expect(said(await ok(s.uninstall([], "tenant")))).toMatch(/deleting 2 topics[\s\S]*deleting 1 brokers/);
    t.expect([await s.objects(), await s.outside()]).toEqual([["topics/unrelated"], []]);
  });

  test("CRDs stay while an object exists, which plain Helm would destroy", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false, major: 3 });
    const part = chartOf({ "templates/crd.yaml": read(s.chart, "crds/consoles.yaml") });
    const withoutGuard = async () => {
      const text = read(part, "templates/crd.yaml").replaceAll("console", "panel").replaceAll("Console", "Panel");
      await ok(s.helm(["install", "plain", chartOf({ "templates/crd.yaml": text })]));
      await s.add("panels", "by-hand");
      await ok(s.uninstall([], "plain"));
      await until("plain Helm has destroyed it", async () => !(await get(s.resource("panels"), s.ns, "by-hand")));
    };
    await Promise.all([withoutGuard(), ok(s.plugin(["inject", part]))]);
    await ok(s.helm(["install", "rel", part]));
    await s.add("consoles", "by-hand", { namespace: await s.namespace("other") });
    t.expect(said(await s.uninstall())).toMatch(/by-hand would be destroyed: .* its CRD is deleted with the release/);
    t.expect(await s.objects()).toEqual(["consoles/by-hand"]);

    await ok(s.plugin(["uninstall", "rel", "--scope", "cluster"]));
    t.expect(await get(crds, undefined, s.resource())).toBeUndefined();
  });

  test("an operator without a CRD outlives its own carriers, and strands no other", async (t) => {
    const s = await scenario(t, "sdk-like", { prepare: withoutCrds });
    await s.install();
    await create(ingresses, { metadata: { name: "foreign", namespace: s.ns }, spec: backend });
    const held = async () => (await list(ingresses, s.ns)).filter(({ metadata }) => metadata.finalizers).length;
    await until("both have the finalizer", async () => (await held()) === 2);
    t.expect(said(await s.uninstall())).toMatch(/foreign \(finalizer lb.test\/x\) would be stranded/);

    await remove(ingresses, s.ns, "foreign");
    await until("it is gone", async () => (await held()) === 1);
    t.expect(said(await ok(s.uninstall()))).toContain("deleting 1 ingresses");
    t.expect([await list(ingresses, s.ns), await s.outside()]).toEqual([[], []]);
  });
});
