import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "vitest";
import { parse } from "yaml";
import { clusterRoleBindings, config, create, get, kubectl, remove, until } from "../support/cluster.ts";
import { breaks, breaksInRun, frozen, frozenText, released } from "../support/released.ts";
import { scenario } from "../support/scenario.ts";
import { helms, ok, plugin, read, root, snapshot, write } from "../support/tools.ts";

const name = "grafana-like";
// The image that the test cluster has, whichever the release named.
const { image } = parse(read(root, `examples/${name}/values.yaml`));

/** A scenario of the frozen chart, which differs from it only in its name and its API group. */
function releasedScenario(t, which, major = 4) {
  const prepare = ({ chart, id }) => {
    rmSync(chart, { recursive: true });
    for (const [file, text] of Object.entries(snapshot(join(released, which))))
      write(chart, { [file]: text.replaceAll(name, id) });
  };
  return scenario(t, name, { major, guard: false, prepare });
}

const install = (s, ...args) => s.install(["--set", `image=${image}`, ...args]);

/** Runs commands with `-o json`, and holds each against the release. */
function comparing(t, s) {
  const context = `"context": ${JSON.stringify(config.getCurrentContext())}`;
  const same = (title, { exitCode, stdout, stderr }) => {
    const general = stdout
      .replaceAll(s.id, name)
      .replace(context, '"context": "test"')
      // A kind of another test may go while the whole cluster is searched for leftovers.
      .replace(/(?<=^ {6}"unseen": )\[[^\]]*\]/m, "[]");
    t.expect(breaksInRun(title, { exitCode, stdout: general }), stderr).toEqual([]);
  };
  const run = async (title, line, options) => same(title, await s.plugin([...line.split(" "), "-o", "json"], options));
  return { same, run };
}

describe.concurrent("released commands give the same JSON and exit codes", () => {
  test("plans, a refusal, leftovers and the namespace", async (t) => {
    const s = await releasedScenario(t, "unguarded");
    const { run } = comparing(t, s);
    await install(s, "--set", "replicas=0", ...s.shape.bare);
    await s.addFinalized("older");
    await s.nextSecond();
    await ok(s.helm(["uninstall", "rel"]));
    await install(s);
    await s.addFinalized("by-hand");
    const namespace = await s.namespace("other");
    await s.add("servers", "far", { namespace, labels: { dashboards: "far" } });
    await s.add("dashboards", "theirs", {
      namespace,
      spec: { instanceSelector: { matchLabels: { dashboards: "far" } } },
    });
    await s.add("servers", "plain");
    await Promise.all([s.finalizersOn(5), s.operatorReady()]);

    await run("doctor-clean", "doctor");
    await run("uninstall-blocked", "uninstall rel");
    await run("uninstall-planned", "uninstall rel --dry-run --scope cluster --include-older --purge");
    await run("drain-narrow", "drain rel --dry-run --scope release");
    await run("drain-stranding", "drain rel --dry-run --include-older --on-strand warn");
    await run("drain-manifest", "drain --manifest - --dry-run --scope cluster --include-older", {
      input: (await ok(s.helm(["template", "rel", s.chart, "--include-crds"]))).stdout,
    });
    await run("uninstall-absent", "uninstall misspelt");
    await run("uninstall-ignored", "uninstall misspelt --ignore-not-found");
    await run("drain", "drain rel --scope cluster --include-older --no-backup --yes");

    const account = { kind: "ServiceAccount", name: "rel-operator", namespace: s.ns };
    for (const [suffix, subjects] of Object.entries({ made: [account], shared: [account, { ...account, name: "b" }] }))
      await create(clusterRoleBindings, {
        metadata: { name: `${s.id}-${suffix}` },
        roleRef: { kind: "ClusterRole", name: "view" },
        subjects,
      });
    const helmFlags = "--keep-history --no-hooks --cascade foreground --wait --description bye";
    await run("uninstall", `uninstall rel --prune --backup saved.yaml ${helmFlags}`);
    t.expect([await s.status(), await s.objects()]).toEqual(["uninstalled", ["servers/far", "servers/plain"]]);
    await run("uninstall-namespace", "uninstall rel --delete-namespace");
    t.expect(await get("namespaces", undefined, s.ns)).toBeUndefined();
  });

  test("what is stuck, an interrupt, and both rescues", async (t) => {
    const s = await releasedScenario(t, "unguarded");
    const { same, run } = comparing(t, s);
    await install(s);
    await Promise.all([s.finalizersOn(), s.operatorReady()]);
    for (const dashboard of ["errors", "latency"])
      await s.patch("dashboards", dashboard, { spec: { protected: true } });

    const running = s.direct(["drain", "rel", "--no-backup", "-o", "json"]);
    await until("both finalizers have failed", async () => {
      const dashboards = await Promise.all(["errors", "latency"].map((one) => get(s.resource(), s.ns, one)));
      return dashboards.every(({ status }) => JSON.stringify(status ?? {}).includes("CleanupFailed"));
    });
    running.kill("SIGINT");
    same("drain-interrupted", await running);
    await run("drain-stuck", "drain rel --timeout 5s --no-backup");
    await run("doctor", "doctor");

    await s.stopOperator();
    await run("drain-no-operator", "drain rel --timeout 5s --no-backup");
    const chart = { cwd: join(s.chart, "..") };
    await run("rescue-chart-planned", `rescue --chart ${s.id} --dry-run`, chart);
    await run("rescue-finalizer-planned", `rescue --remove-finalizer ${s.group}/cleanup --dry-run -A`);
    for (const dashboard of ["errors", "latency"])
      await s.patch("dashboards", dashboard, { spec: { protected: false } });
    await run("rescue-chart", `rescue --chart ${s.id} --set image=${image} --yes --timeout 2m`, chart);
    await s.addFinalized("retired", { finalizers: [`${s.group}/retired`] });
    await remove(s.resource(), s.ns, "retired");
    await run("rescue-finalizer", `rescue --remove-finalizer ${s.group}/retired --yes --backup saved.yaml`);
    t.expect(await s.objects()).toEqual(["servers/main"]);

    // Which kinds there are depends on the cluster, and `cause` is a sentence here.
    const { exitCode, stdout } = await s.plugin(["doctor", "-o", "json", "--kube-as-user", s.id]);
    const { what, cause } = JSON.parse(stdout).unseen.find((unseen) => unseen.what === "configmaps");
    const unseen = { exitCode, what, cause: typeof cause };
    t.expect(breaks(frozen("json/doctor-unseen", unseen), unseen)).toEqual([]);
  });

  test("the released backup is added to, and restored by the command in its header", async (t) => {
    const s = await releasedScenario(t, "unguarded");
    const spec = { answer: "yes", text: "two\nlines", count: 3 };
    const drainInto = async (file, dashboard) => {
      await s.addFinalized(dashboard, { spec });
      await until("it has a finalizer", async () => (await get(s.resource(), s.ns, dashboard)).metadata.finalizers);
      await ok(s.plugin(["drain", "rel", "--backup", file]));
      t.expect(await s.objects()).toEqual([]);
      return read(s.folder, file);
    };
    await install(s);
    await s.finalizersOn();
    const fresh = (await drainInto("fresh.yaml", "earlier")).replaceAll(s.id, name);
    const earlier = frozenText("backup.yaml", fresh).replaceAll(name, s.id);

    write(s.folder, { "backup.yaml": earlier });
    await ok(s.helm(["upgrade", "rel", s.chart, "--reuse-values", "--set", "dashboards=null"]));
    t.expect((await drainInto("backup.yaml", "later")).startsWith(earlier)).toBe(true);
    const [, args] = /Restore it with: kubectl (.*)/.exec(earlier);
    await ok(kubectl(args.replace("THIS-FILE", "backup.yaml").split(" "), { cwd: s.folder }));
    const dashboards = ["earlier", "errors", "later", "latency"].map((one) => `dashboards/${one}`);
    t.expect(await s.objects()).toEqual([...dashboards, "servers/main"].sort());
    for (const one of ["earlier", "later"]) t.expect((await get(s.resource(), s.ns, one)).spec).toMatchObject(spec);
  });
});

describe.concurrent.each(helms)("a release with the released guard, Helm %i", (major) => {
  test("uninstall keeps to its stored scope, and removes it", async (t) => {
    const s = await releasedScenario(t, "guarded", major);
    await install(s);
    await s.addFinalized("by-hand");
    await s.finalizersOn(3);
    const refused = await s.plugin(["uninstall", "rel", "-o", "json"]);
    t.expect([refused.exitCode, JSON.parse(refused.stdout).releases[0]]).toMatchObject([
      2,
      { scope: "release", deleted: 0, harms: [{ name: "by-hand" }] },
    ]);
    await ok(s.plugin(["uninstall", "rel", "--scope", "namespace"]));
    t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([[], [], undefined]);
    await s.noHookObjects();
  });

  test("after an upgrade to the renewed chart, a plain helm uninstall runs every finalizer", async (t) => {
    const s = await releasedScenario(t, "guarded", major);
    await install(s, "--set", `finalizerGuard.image=${image}`);
    await s.finalizersOn();
    // Its new name has voided the checksums.
    await ok(plugin(["inject", s.chart, "--force"], { major }));
    await ok(s.helm(["upgrade", "rel", s.chart, "--reuse-values"]));
    await ok(s.uninstall());
    t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([[], [], undefined]);
  });
});
