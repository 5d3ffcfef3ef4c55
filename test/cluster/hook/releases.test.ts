import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { applyCrds, clusterRoles, crds, create, get, kubectl, remove, until } from "../../support/cluster.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { said, scenario } from "../../support/scenario.ts";
import { helms, ok, plugin, scratch, write } from "../../support/tools.ts";

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);
  test("uninstall succeeds when the CRD is already gone", async (t) => {
    const s = await scenario(t, "kiali-like", { major, templated: true });
    await s.install(s.shape.bare);
    await remove(crds, undefined, s.resource());
    await until("the CRD is gone", async () => !(await get(crds, undefined, s.resource())));
    t.expect(said(await ok(s.uninstall()))).toContain("nothing to delete");
  });

  test("uninstall succeeds when the operator never started", async (t) => {
    const s = await scenario(t, "grafana-like", { major });
    await s.install(["--set", "image=lab.invalid/missing:1"]);
    await ok(s.uninstall());
    t.expect(await s.objects()).toEqual([]);
  });

  test("a user whose rights end at the namespace uninstalls an operator that has only Roles", async (t) => {
    const s = await scenario(t, "strimzi-like", { major });
    await applyCrds(s.chart);
    await create(clusterRoles, {
      metadata: { name: s.id, labels: { "rbac.authorization.k8s.io/aggregate-to-admin": "true" } },
      rules: [{ apiGroups: [s.group], resources: ["*"], verbs: ["*"] }],
    });
    await ok(kubectl(["create", "rolebinding", "admin", "-n", s.ns, "--clusterrole=admin", `--user=${s.id}`]));
    await until("the rights are aggregated", async () =>
      JSON.stringify(await get(clusterRoles, undefined, "admin")).includes(s.group),
    );
    const asUser = ["--kube-as-user", s.id];
    t.expect((await kubectl(["get", "crd", "--as", s.id])).stderr).toContain("Forbidden");

    await s.install([...asUser, "--skip-crds"]);
    await s.finalizersOn();
    await ok(s.uninstall(asUser));
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
    await s.noHookObjects();
  });

  test("two releases with 53-character names in one namespace leave each other alone", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    const [a, b, c] = ["a", "b", "c"].map((last) => "r".repeat(52) + last);
    for (const name of [a, b, c]) await s.install(["--set", `console=of-${name.at(-1)}`], name);
    for (const name of [a, b, c]) await s.operatorReady(s.ns, `${name}-operator`);
    await s.finalizersOn(3);
    await Promise.all([ok(s.uninstall([], a)), ok(s.uninstall([], b))]);
    t.expect([await s.objects(), await s.outside()]).toEqual([["consoles/of-c"], ["of-c"]]);
    await s.noHookObjects();
  });

  for (const oneGuard of [false, true]) {
    test(`an umbrella ${oneGuard ? "with one guard for" : "with guards in"} two subcharts checks both before it drains either`, async (t) => {
      const [first, second] = await Promise.all([
        scenario(t, "kiali-like", { major }),
        scenario(t, "kiali-like", { major }),
      ]);
      const umbrella = write(scratch(), {
        "Chart.yaml": "apiVersion: v2\nname: umbrella\nversion: 1.0.0\n",
        "values.yaml": [first, second].map(({ id }) => `${id}: {fullnameOverride: ${id}}\n`).join(""),
      });
      for (const { chart, id } of [first, second]) cpSync(chart, join(umbrella, "charts", id), { recursive: true });
      if (oneGuard) await ok(plugin(["inject", umbrella], { major }));
      await ok(first.helm(["install", "rel", umbrella]));
      const hooks = (await ok(first.helm(["get", "hooks", "rel"]))).stdout;
      t.expect(hooks.match(/^kind: Job/gm)).toHaveLength(oneGuard ? 1 : 4);

      // Equal weights run by name, so the blocker goes to the subchart whose guard runs last.
      const last = [...hooks.matchAll(/Source: umbrella\/charts\/(\w+)\/.*job.yaml\n.*\n.*\n.*\n {2}name: (.*)/g)]
        .sort((x, y) => (x[2] < y[2] ? -1 : 1))
        .at(-1);
      const [blocked, free] = last?.[1] === first.id ? [first, second] : [second, first];
      await blocked.addFinalized("theirs", { namespace: second.ns });
      await Promise.all([blocked.finalizersOn(2), free.finalizersOn(1)]);
      t.expect(said(await first.uninstall())).toContain("would be stranded");
      t.expect(await free.objects()).toEqual(["consoles/main"]);

      await remove(blocked.resource(), second.ns, "theirs");
      await until("the blocker is gone", async () => (await blocked.objects()).length === 1);
      await ok(first.uninstall());
      t.expect([...(await first.outside()), ...(await second.outside())]).toEqual([]);
      await first.noHookObjects();
    });
  }
});
