import { describe, test } from "vitest";
import { crds, get, until } from "../../support/cluster.ts";
import { said, scenario, uninstallExamples } from "../../support/scenario.ts";
import { helms, ok, plugin } from "../../support/tools.ts";

describe.concurrent.each(helms)("Helm %i", (major) => {
  for (const which of uninstallExamples) {
    test(`${which} hangs after a plain uninstall without the guard`, async (t) => {
      const s = await scenario(t, which, { major, guard: false });
      await s.install();
      await s.finalizersOn();
      await ok(s.uninstall());
      await s.noPods();
      t.expect((await s.objects()).filter((name) => name.endsWith("!"))).toHaveLength(s.shape.own);
      t.expect(await s.outside()).toHaveLength(s.shape.own);
    });

    test(`${which} is drained with the guard, a hand-made object too`, async (t) => {
      const s = await scenario(t, which, { major });
      await s.install(["--set", "fullnameOverride=renamed,finalizerGuard.networkPolicy.enabled=true"]);
      await s.addFinalized("by-hand");
      await s.finalizersOn(s.shape.own + 1);
      t.expect(await s.outside()).toHaveLength(s.shape.own + 1);

      const log = said(await ok(s.uninstall()));
      t.expect([...log.matchAll(/deleting \d+ (\w+)/g)].map(([, plural]) => plural)).toEqual(
        s.shape.plurals.toReversed(),
      );
      t.expect(await s.objects()).toEqual([]);
      t.expect(await s.outside()).toEqual([]);
      await s.noHookObjects();
    });

    test(`${which} is drained with templated CRDs and objects in another namespace`, async (t) => {
      const s = await scenario(t, which, { major, templated: true });
      const namespace = await s.namespace("other");
      await s.install([...s.shape.bare, "--set", `watchNamespaces={${namespace}}`]);
      if (s.shape.plurals.length > 1)
        await s.add(s.shape.plurals[0], "main", { namespace, labels: { dashboards: "main" } });
      await s.addFinalized("elsewhere", { namespace });
      await s.finalizersOn(1);

      await ok(s.uninstall());
      t.expect(await s.outside()).toEqual([]);
      for (const plural of s.shape.plurals)
        await until("the CRD is gone", async () => !(await get(crds, undefined, s.resource(plural))));
      await s.noHookObjects();
    });
  }

  test("a release from before the injection upgrades with --reuse-values and is then guarded", async (t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false });
    await s.install();
    await ok(plugin(["inject", s.chart], { major }));
    await ok(s.helm(["upgrade", "rel", s.chart, "--reuse-values"]));
    await s.finalizersOn();
    await ok(s.uninstall());
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });
});
