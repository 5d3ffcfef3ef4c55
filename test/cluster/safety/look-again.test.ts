import { describe, test } from "vitest";
import { create, get, patch, until } from "../../support/cluster.ts";
import { asYaml } from "../../support/manifests.ts";
import { said, scenario } from "../../support/scenario.ts";
import { ok, scratch, write } from "../../support/tools.ts";

const chartWith = (...objects) =>
  write(scratch(), {
    "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "templates/all.yaml": asYaml(objects),
  });

const held = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "held", finalizers: ["example.org/slow"] } };
const installShop = (s) =>
  ok(s.helm(["install", "shop", chartWith({ apiVersion: "v1", kind: "Secret", metadata: { name: "keys" } })]));

/** Starts a command, and holds its drain until `meanwhile` has run. */
async function duringDrain(s, args, meanwhile) {
  await s.finalizersOn();
  await s.patch("consoles", "main", { spec: { protected: true } });
  const running = s.plugin(args);
  await until("the drain has begun", async () => (await s.objects()).includes("consoles/main!"));
  await meanwhile();
  await s.patch("consoles", "main", { spec: { protected: false } });
  return running;
}

describe.concurrent("each step that cannot be undone looks again", () => {
  test("a release that arrives during the drain stops an uninstall that would delete its namespace", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install();
    const { exitCode, all } = await duringDrain(s, ["uninstall", "rel", "--delete-namespace"], () => installShop(s));
    t.expect([exitCode, await s.status(), all]).toEqual([2, "deployed", t.expect.stringContaining("keys")]);
    t.expect((await get("namespaces", undefined, s.ns)).metadata.deletionTimestamp).toBeUndefined();
  });

  test("a release that arrives after Helm's step keeps the namespace", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await ok(s.helm(["install", "rel", chartWith(held)]));
    const running = s.plugin(["uninstall", "rel", "--delete-namespace"]);
    await until("Helm is done", async () => (await s.status()) === "uninstalled");
    await installShop(s);
    await patch("configmaps", s.ns, "held", { metadata: { finalizers: null } });
    const { exitCode, stderr } = await running;
    t.expect([exitCode, stderr]).toEqual([2, t.expect.stringContaining("it holds another release: shop")]);
    t.expect((await get("namespaces", undefined, s.ns)).metadata.deletionTimestamp).toBeUndefined();
  });

  test("a release that is upgraded during the drain is not uninstalled", async (t) => {
    const s = await scenario(t, "kiali-like", { major: 3, guard: false });
    await s.install();
    const { exitCode } = await duringDrain(s, ["uninstall", "rel"], () => ok(s.helm(["upgrade", "rel", s.chart])));
    t.expect([exitCode, await s.status()]).toEqual([2, "deployed"]);
  });

  test("a release that is installed again before the record goes stays", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await ok(s.helm(["install", "rel", chartWith(held)]));
    const running = s.plugin(["uninstall", "rel"]);
    await until("Helm is done", async () => (await s.status()) === "uninstalled");
    await ok(s.helm(["install", "rel", chartWith({ ...held, metadata: { name: "new" } }), "--replace"]));
    await patch("configmaps", s.ns, "held", { metadata: { finalizers: null } });
    t.expect((await ok(running)).stderr).toContain("has been installed again");
    t.expect([await s.status(), Boolean(await get("configmaps", s.ns, "new"))]).toEqual(["deployed", true]);
  });

  test("a resumed run does not delete a namespace that would hang", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install(s.shape.bare);
    await s.addFinalized("left");
    await s.finalizersOn();
    await ok(s.uninstall(["--keep-history"]));
    const { exitCode, stderr } = await s.plugin(["uninstall", "rel", "--delete-namespace"]);
    t.expect([exitCode, stderr]).toEqual([
      2,
      t.expect.stringContaining("left has a finalizer that no operator is left to run"),
    ]);
  });

  test("all releases are judged before the first is touched, each as if those ahead of it were gone", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install();
    await ok(
      s.helm([
        "install",
        "shop",
        chartWith({ apiVersion: `${s.group}/v1`, kind: "Console", metadata: { name: "shop" } }),
      ]),
    );
    await s.addFinalized("far", { namespace: await s.namespace("far") });
    await s.finalizersOn(3);
    const refused = await s.plugin(["uninstall", "shop", "rel", "-o", "json"]);
    t.expect(JSON.parse(refused.stdout).releases).toMatchObject([
      { name: "rel", status: "blocked", harms: [{ name: "far" }] },
    ]);
    t.expect([await s.status("shop"), (await s.objects()).length]).toEqual(["deployed", 3]);
    await ok(s.plugin(["uninstall", "shop", "rel", "--scope", "cluster"]));
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });

  test("a killed client's stand-down does not hold for the next install", async (t) => {
    const s = await scenario(t, "kiali-like");
    const [, name] = /"standDown": "(.*)"/.exec((await ok(s.helm(["template", "rel", s.chart]))).stdout);
    const expires = new Date(Date.now() + 3_600_000).toISOString();
    await create("configmaps", { metadata: { name, namespace: s.ns }, data: { expires } });
    await s.nextSecond();
    await s.install();
    await s.finalizersOn();
    t.expect(said(await ok(s.uninstall()))).toContain("every finalizer has run");
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });

  test.for([
    ["client", (s, name) => s.plugin(["uninstall", name])],
    ["hook", (s, name) => s.uninstall([], name)],
  ])("an install that the %s is removing is left nothing", async ([, uninstall], t) => {
    const s = await scenario(t, "kiali-like");
    await s.install();
    await s.install(s.shape.bare, "other");
    await s.addFinalized("shared");
    await Promise.all([s.finalizersOn(2), s.operatorReady(s.ns, "other-operator")]);
    await s.patch("consoles", "main", { spec: { protected: true } });
    const first = uninstall(s, "rel");
    await until("the first has left it to the other", async () => (await s.objects()).includes("consoles/main!"));
    t.expect(said(await s.plugin(["uninstall", "other"]))).toContain("rel-operator is being removed too");
    await s.patch("consoles", "main", { spec: { protected: false } });
    await ok(first);
    t.expect(await s.objects()).toEqual(["consoles/shared"]);
    await ok(s.plugin(["uninstall", "other"]));
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
  });
});
