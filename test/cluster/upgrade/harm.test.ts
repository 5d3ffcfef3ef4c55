import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { crds, get, kubeconfig, kubectl, list, until } from "../../support/cluster.ts";
import { scenario } from "../../support/scenario.ts";
import { annotateCrds, moveCrds, withSwitches } from "../../support/switches.ts";
import { helms, ok, plugin, run, scratch } from "../../support/tools.ts";

const copyOf = (chart) => {
  const copy = join(scratch(), "next");
  cpSync(chart, copy, { recursive: true });
  return copy;
};
const injected = async (chart) => (await ok(plugin(["inject", chart]))) && chart;

/** A release with a templated CRD, its own Console, and one made by hand in another namespace. */
async function installed(t, major, guard = []) {
  const s = await scenario(t, "kiali-like", { major, guard, prepare: ({ chart }) => withSwitches(chart) });
  const team = await s.namespace("team");
  await s.install(["--set", "console="]);
  await s.addFinalized("precious", { namespace: team });
  await ok(s.helm(["upgrade", "rel", s.chart, "--reset-values"]));
  await s.finalizersOn(2);
  const state = async () => ({
    objects: await s.objects(),
    outside: await s.outside(),
    crd: (await get(crds, undefined, s.resource()))?.metadata.deletionTimestamp ?? "stays",
    operator: Boolean(await get("deployments.apps", s.ns, "rel-operator")),
    records: (await list("secrets", s.ns, { labelSelector: "owner=helm" })).map(
      ({ metadata }) => metadata.labels.status,
    ),
  });
  return { ...s, team, state };
}

/** Types the command in the way on that starts with these words. */
const typeWay = ({ stderr }, start) =>
  ok(
    run("sh", ["-c", new RegExp(`^- ${start}.*?: (kubectl .*)$`, "m").exec(stderr)[1]], {
      env: { KUBECONFIG: kubeconfig },
    }),
  );

describe.concurrent("harmful upgrades", () => {
  test.for(helms)(
    "the plugin and a guarded chart refuse each under Helm %i, and let a rename pass",
    async (major, t) => {
      const s = await installed(t, major);
      const moved = await injected(moveCrds(copyOf(s.chart)));
      const before = await s.state();
      const harms = [
        [[s.chart, "--set", "crds=false"], /Console \S+team\/precious.* would be destroyed/],
        [[moved], /Console \S+team\/precious.* would be destroyed/],
        [[s.chart, "--set", "operator=false"], /Console \S+team\/precious \(finalizer .*\) would be stranded/],
        [[s.chart, "--set", "operator=false,console="], /Console \S+\/main \(finalizer .*\) would (hang|be stranded)/],
        // One Helm is enough for the rest of the kind.
        major === 3
          ? [[s.chart, "--set", "roles=false"], /Console \S+team\/precious \(finalizer .*\) would be stranded/]
          : [[s.chart, "--set", `watch=${s.ns}`], /Console \S+team\/precious \(finalizer .*\) would be stranded/],
      ];
      for (const [args, named] of harms) {
        const [byPlugin, byChart] = [
          await s.plugin(["upgrade", "rel", ...args]),
          await s.helm(["upgrade", "rel", ...args]),
        ];
        t.expect([byPlugin.exitCode, byPlugin.stdout, byPlugin.stderr]).toEqual([
          2,
          "",
          t.expect.stringMatching(named),
        ]);
        t.expect([byChart.exitCode, byChart.stderr]).toEqual([1, t.expect.stringMatching(named)]);
        t.expect(await s.state()).toEqual(before);
      }
      await ok(s.helm(["template", "rel", moved, "--is-upgrade"]));
      await ok(s.helm(["upgrade", "rel", s.chart, "--set", "fullnameOverride=renamed"]));
      await ok(s.plugin(["upgrade", "rel", s.chart, "--reset-values"]));

      // The value that the chart names lets it happen, and so shows what the check prevents.
      const harmful = ["upgrade", "rel", s.chart, "--set", "operator=false,crds=false,console="];
      const [, allowing] = /this once, add: --set (\S+)/.exec((await s.helm(harmful)).stderr);
      t.expect((await s.helm([...harmful, "--set", "finalizerGuard.allowHarmfulUpgrade=2"])).exitCode).toBe(1);
      await s.stopOperator();
      await ok(s.helm([...harmful, "--set", allowing]));
      await until("its objects hang", async () => (await s.objects()).join() === "consoles/main!,consoles/precious!");
    },
  );

  test("--drain deletes what is in the way and no more, by the usual rules", async (t) => {
    const s = await installed(t, 4, false);
    await s.addFinalized("near");
    await s.finalizersOn(3);
    const before = await s.state();
    const upgrade = (...flags) => s.plugin(["upgrade", "rel", s.chart, "--drain", ...flags]);
    const narrower = ["--set", `watch=${s.ns}`];

    const outside = await upgrade(...narrower);
    t.expect([outside.exitCode, outside.stderr]).toEqual([
      2,
      t.expect.stringMatching(/spares Console \S+precious: it is outside the scope/),
    ]);
    const wider = /to delete those too: add (.*)/.exec(outside.stderr)[1].split(" ");
    const rendered = await upgrade("--set", "operator=false", ...wider);
    t.expect([rendered.exitCode, rendered.stderr]).toEqual([
      2,
      t.expect.stringMatching(/still renders Console \S+main/),
    ]);
    await ok(upgrade(...narrower, ...wider, "--dry-run"));
    t.expect(await s.state()).toEqual(before);

    await ok(upgrade(...narrower, ...wider, "--backup", "saved.yaml"));
    t.expect([await s.objects(), await s.outside()]).toEqual([
      ["consoles/main", "consoles/near"],
      ["main", "near"],
    ]);
    t.expect(readFileSync(join(s.folder, "saved.yaml"), "utf8")).toContain("precious");
    t.expect((await ok(s.helm(["get", "hooks", "rel"]))).stdout).toContain('"scope": "namespace"');

    await s.operatorReady();
    await ok(upgrade("--set", "operator=false,crds=false,console="));
    t.expect(await s.outside()).toEqual([]);
    await until("the CRD is gone", async () => !(await get(crds, undefined, s.resource())));
  });

  test("a topic is not removed together with the cluster that finalizes it", async (t) => {
    const s = await scenario(t, "strimzi-like", { major: 3, guard: false });
    await s.install();
    await s.finalizersOn();
    const upgrade = (...flags) => s.plugin(["upgrade", "rel", s.chart, "--set", "broker=", ...flags]);
    t.expect((await upgrade()).stderr).toMatch(/Topic \S+orders .* would hang: it may need Broker/);
    await s.patch("topics", "orders", { spec: { protected: true } });
    const stuck = await upgrade("--drain", "--timeout=30s");
    t.expect([stuck.exitCode, stuck.stderr]).toEqual([3, t.expect.stringContaining("the release was not upgraded")]);
    t.expect(await s.objects()).toContain("brokers/main");
    await s.patch("topics", "orders", { spec: { protected: false } });
    await ok(upgrade("--drain"));
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });

  test("CRDs move in two releases, as lint says, or after the command that a refusal names", async (t) => {
    const s = await installed(t, 3);
    const kept = await injected(annotateCrds(copyOf(s.chart)));
    const moved = await injected(moveCrds(copyOf(kept)));
    const before = await s.objects();
    const [byPlugin, byChart] = [await s.plugin(["upgrade", "rel", moved]), await s.helm(["upgrade", "rel", moved])];
    t.expect(byPlugin.stderr).toContain("has moved from templates/ to crds/");
    await ok(s.plugin(["upgrade", "rel", moved, "--allow-harm", "--dry-run=server"]));
    for (const refusal of [byPlugin, byChart]) {
      await typeWay(refusal, "to keep them");
      await ok(s.plugin(["upgrade", "rel", moved, "--dry-run"]));
      await ok(kubectl(["annotate", "crd", s.resource(), "helm.sh/resource-policy-"]));
    }
    for (const chart of [kept, moved]) await ok(s.helm(["upgrade", "rel", chart]));
    t.expect(await s.state()).toMatchObject({ objects: before, crd: "stays" });
  });
});
