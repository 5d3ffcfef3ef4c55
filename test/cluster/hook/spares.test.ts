import { describe } from "vitest";
import { crds, create, createCrd, get, patch, until } from "../../support/cluster.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { said, scenario } from "../../support/scenario.ts";
import { edit, helms, ok, scratch, write } from "../../support/tools.ts";

function expectWaysOn(t, log, namespace) {
  for (const way of [
    `helm uninstall rel -n ${namespace} --no-hooks`,
    `helm rollback rel 1 -n ${namespace}`,
    `helm finalizer-guard uninstall rel -n ${namespace} --scope`,
    "nothing was deleted",
  ]) {
    t.expect(log).toContain(way);
  }
}

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);
  test("an object in another namespace stops the uninstall before any delete, and the ways on work", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    const namespace = await s.namespace("other");
    await s.install();
    await s.addFinalized("theirs", { namespace });
    await s.finalizersOn(2);

    const refused = await s.uninstall();
    t.expect(refused.exitCode).toBe(1);
    t.expect(said(refused)).toContain(`Console ${namespace}/theirs (finalizer ${s.group}/finalizer) would be stranded`);
    expectWaysOn(t, said(refused), s.ns);
    t.expect(await s.objects()).toEqual(["consoles/main", "consoles/theirs"]);

    await ok(s.helm(["rollback", "rel", "1"]));
    await ok(s.helm(["upgrade", "rel", s.chart, "--set", "finalizerGuard.onStrand=warn"]));
    t.expect(said(await ok(s.uninstall()))).toContain(`warning: Console ${namespace}/theirs`);
    t.expect([await s.objects(), await s.outside()]).toEqual([["consoles/theirs"], ["theirs"]]);
    await s.noHookObjects();
  });

  test("another release's object whose CRD would go stops the uninstall, whatever the scope", async (t) => {
    const s = await scenario(t, "kiali-like", { major, templated: true, guard: ["--scope", "cluster"] });
    await s.install([...s.shape.bare, "--set", "finalizerGuard.onStrand=warn"]);
    await s.addFinalized("by-hand");
    const tenant = write(scratch(), {
      "Chart.yaml": "apiVersion: v2\nname: tenant\nversion: 1.0.0\n",
      "templates/console.yaml": `apiVersion: ${s.group}/v1\nkind: Console\nmetadata: {name: tenants}\n`,
    });
    await ok(s.helm(["install", "tenant", tenant]));
    await s.finalizersOn(2);

    const log = said(await s.uninstall());
    t.expect(log).toMatch(
      new RegExp(
        `Console ${s.ns}/tenants .* would be destroyed: it belongs to Helm release ${s.ns}/tenant, but its CRD is deleted with the release`,
      ),
    );
    expectWaysOn(t, log, s.ns);
    t.expect(await s.objects()).toEqual(["consoles/by-hand", "consoles/tenants"]);
  });

  test("kept objects, foreign kinds and objects without a finalizer survive", async (t) => {
    const prepare = ({ chart, id }) =>
      edit(chart, "templates/rbac.yaml", (text) => text.replace("mesh.example.com", `mesh-${id}.example.com`));
    const s = await scenario(t, "kiali-like", { major, prepare, guard: ["--scope", "cluster"] });
    const routes = await createCrd(`mesh-${s.group}`, "Route");
    await s.install();
    await create(routes, { metadata: { name: "foreign", namespace: s.ns, finalizers: ["mesh.example.com/cleanup"] } });
    await s.addFinalized("helm", { annotations: { "helm.sh/resource-policy": "keep" } });
    await s.addFinalized("argo", { annotations: { "argocd.argoproj.io/sync-options": "Prune=false,Delete=false" } });
    await s.addFinalized("flux", { labels: { "kustomize.toolkit.fluxcd.io/prune": "disabled" } });
    const g = await scenario(t, "grafana-like", { major });
    await g.install();
    await g.add("servers", "no-finalizer");
    await Promise.all([s.finalizersOn(4), g.finalizersOn()]);

    await Promise.all([ok(s.uninstall()), ok(g.uninstall())]);
    t.expect(await s.objects()).toEqual(["consoles/argo", "consoles/flux", "consoles/helm"]);
    t.expect((await get(routes, s.ns, "foreign")).metadata.deletionTimestamp).toBeUndefined();
    t.expect(await g.objects()).toEqual(["servers/no-finalizer"]);
  });

  test("a keep that was deployed with the CRD counts, and one added by hand does not", async (t) => {
    const s = await scenario(t, "kiali-like", { major, templated: true });
    const keep = { "helm.sh/resource-policy": "keep" };
    await s.install(s.shape.bare);
    await s.addFinalized("kept", { annotations: keep });
    await patch(crds, undefined, s.resource(), { metadata: { annotations: keep } });
    t.expect(said(await s.uninstall())).toMatch(/kept.* would be destroyed: .*its CRD is deleted with the release/);

    await patch(crds, undefined, s.resource(), { metadata: { annotations: { "helm.sh/resource-policy": null } } });
    edit(s.chart, "templates/crd-consoles.yaml", (text) =>
      text.replace("metadata:\n", "metadata:\n  annotations: {helm.sh/resource-policy: keep}\n"),
    );
    await ok(s.helm(["rollback", "rel", "1"]));
    await ok(s.helm(["upgrade", "rel", s.chart, "--reuse-values"]));
    await ok(s.uninstall());
    await until("the operator is gone", async () => !(await get("deployments.apps", s.ns, "rel-operator")));
    t.expect(await s.objects()).toEqual(["consoles/kept"]);
  });
});
