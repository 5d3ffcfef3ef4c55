import { describe, test } from "vitest";
import {
  applyCrds,
  clusterRoles,
  crds,
  create,
  createCrd,
  get,
  kubectl,
  patch,
  remove,
  until,
} from "../../support/cluster.ts";
import { scenario } from "../../support/scenario.ts";
import { withSwitches } from "../../support/switches.ts";
import { example, helms, ok } from "../../support/tools.ts";

const switched = ({ chart }) => withSwitches(chart);

/** Each way to upgrade has to pass. The plugin's is a dry run, so that both meet the same state. */
async function bothPass(s, ...flags) {
  await ok(s.plugin(["upgrade", "rel", s.chart, "--dry-run", ...flags]));
  await ok(s.helm(["upgrade", "rel", s.chart, ...flags]));
}

/** The flag that makes Helm such a user. */
async function namespaceAdmin(s) {
  await create(clusterRoles, {
    metadata: { name: s.id },
    rules: [{ apiGroups: [s.group], resources: ["*"], verbs: ["*"] }],
  });
  for (const role of ["admin", s.id])
    await ok(kubectl(["create", "rolebinding", role, "-n", s.ns, `--clusterrole=${role}`, `--user=${s.id}`]));
  return `--kube-as-user=${s.id}`;
}

describe.concurrent("harmless upgrades", () => {
  test.for(helms)("a namespace admin, who may not read CRDs, upgrades under Helm %i", async (major, t) => {
    const s = await scenario(t, "sdk-like", { major, prepare: switched });
    await applyCrds(example("sdk-like", s.id));
    const admin = [await namespaceAdmin(s), "--set", "crds=false"];
    t.expect((await kubectl(["get", "crd", s.resource(), `--as=${s.id}`])).stderr).toContain("Forbidden");
    await s.install(admin);
    await s.finalizersOn();

    await bothPass(s, ...admin, "--set", "fullnameOverride=renamed");
    const harmful = ["upgrade", "rel", s.chart, ...admin, "--set", "operator=false"];
    for (const { stderr } of [await s.plugin(harmful), await s.helm(harmful)])
      t.expect(stderr).toMatch(/Cache \S+\/pages .* would be stranded/);
  });

  test("someone who may not read a CRD may switch it off, since Helm then leaves it", async (t) => {
    const s = await scenario(t, "sdk-like", { major: 3, prepare: switched });
    await s.install(["--set", "caches=null,replicas=0"]);
    await s.addFinalized("precious");
    const upgrade = ["upgrade", "rel", s.chart, "--reuse-values", "--set", "crds=false", await namespaceAdmin(s)];
    // A template cannot tell, so the chart's own check points to the plugin.
    t.expect((await s.helm(upgrade)).stderr).toContain("ifForbiddenUpgradeWithThePlugin");
    await ok(s.plugin(upgrade));
    t.expect(await s.objects()).toEqual(["caches/precious"]);
  });

  test("a CRD may go without objects, and an operator without finalizers", async (t) => {
    const s = await scenario(t, "kiali-like", { prepare: switched });
    await s.install(["--set", "console=,replicas=0"]);
    await s.addFinalized("plain");
    await bothPass(s, "--reuse-values", "--set", "operator=false");
    await remove(s.resource(), s.ns, "plain");
    await bothPass(s, "--reuse-values", "--set", "crds=false");
    await until("the CRD is gone", async () => !(await get(crds, undefined, s.resource())));
  });

  test("rights may come from elsewhere, and a second install may take over", async (t) => {
    const s = await scenario(t, "kiali-like", { major: 3, prepare: switched });
    await s.install(["--set", "console="]);
    await s.addFinalized("served");
    await s.finalizersOn(1);
    await ok(
      kubectl([
        "create",
        "clusterrolebinding",
        s.id,
        "--clusterrole=cluster-admin",
        `--serviceaccount=${s.ns}:rel-operator`,
      ]),
    );
    await bothPass(s, "--reuse-values", "--set", "roles=false");
    await ok(s.helm(["rollback", "rel", "1"]));

    await s.install(["--set", "console=,crds=false"], "second");
    await s.operatorReady(s.ns, "second-operator");
    await bothPass(s, "--reuse-values", "--set", "operator=false");
  });

  test("under k3s the chart does not refuse where that would start an uninstall", async (t) => {
    const s = await scenario(t, "kiali-like", { prepare: switched });
    await s.install(["--set", "console=,replicas=0"]);
    await s.addFinalized("held", { finalizers: [`${s.group}/cleanup`] });
    const upgrade = () =>
      s.helm(["upgrade", "rel", s.chart, "--reuse-values", "--set", "operator=false", "--dry-run=server"]);
    const mark = (status) => patch("secrets", s.ns, "sh.helm.release.v1.rel.v1", { metadata: { labels: { status } } });
    await mark("failed");
    t.expect((await upgrade()).stderr).toContain("refuses this upgrade");

    const charts = await createCrd("helm.cattle.io", "HelmChart");
    t.onTestFinished(() => remove(crds, undefined, charts));
    await until("Helm sees k3s", async () => (await upgrade()).exitCode === 0);
    await mark("deployed");
    t.expect((await upgrade()).stderr).toContain("refuses this upgrade");
  });
});
