import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe } from "vitest";
import { crds, get, kubectl, list, patch, until } from "../../support/cluster.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { scenario, uninstallExamples } from "../../support/scenario.ts";
import { helms, ok, read, scratch, write } from "../../support/tools.ts";

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);
  for (const which of uninstallExamples) {
    test(`${which} uninstalls with no hook, and its backup brings the objects back`, async (t) => {
      const s = await scenario(t, which, { major, guard: false });
      await s.install();
      await s.addFinalized("by-hand", { spec: { answer: "yes", text: "two\nlines" } });
      await s.finalizersOn(s.shape.own + 1);
      const before = await s.objects();

      const { stdout, stderr } = await ok(s.plugin(["uninstall", "rel"]));
      t.expect(stdout.split("\n")[0]).toMatch(
        new RegExp(`^Context \\S+, namespace ${s.ns}, release rel \\(deployed\\)$`),
      );
      t.expect([...stderr.matchAll(/deleting \d+ (\w+)/g)].map(([, plural]) => plural)).toEqual(
        s.shape.plurals.toReversed(),
      );
      t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([[], [], undefined]);
      t.expect(await get("deployments.apps", s.ns, "rel-operator")).toBeUndefined();

      const [backup] = readdirSync(s.folder).map((name) => join(s.folder, name));
      t.expect(statSync(backup).mode & 0o777).toBe(0o600);
      await s.install(s.shape.bare);
      await ok(kubectl(["apply", "--validate=false", "-f", backup]));
      t.expect(await s.objects()).toEqual(before);
      t.expect((await get(s.resource(), s.ns, "by-hand")).spec).toMatchObject({ answer: "yes", text: "two\nlines" });
    });
  }

  test("a dry run, a refusal and a backup that cannot be written change nothing", async (t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false });
    const namespace = await s.namespace("other");
    await s.install();
    await s.addFinalized("theirs", { namespace });
    await s.finalizersOn(2);

    const dry = JSON.parse(
      (await ok(s.plugin(["uninstall", "rel", "--dry-run", "--scope", "cluster", "-o", "json"]))).stdout,
    );
    t.expect(dry.releases).toMatchObject([
      {
        status: "planned",
        deleted: 0,
        objects: [1, 2].map(() => ({ verdict: "delete", step: 1 })),
      },
    ]);
    t.expect(await s.plugin(["uninstall", "rel"])).toMatchObject({
      exitCode: 2,
      stdout: t.expect.stringMatching(/theirs .* would be stranded[\s\S]*--scope cluster/),
    });
    t.expect(readdirSync(s.folder)).toEqual([]);
    write(s.folder, { "notes.txt": "mine" });
    t.expect((await s.plugin(["uninstall", "rel", "--scope", "cluster", "--backup", "notes.txt"])).stderr).toContain(
      "is not a finalizer-guard backup",
    );
    t.expect((await s.plugin(["uninstall", "rel", "misspelt", "--scope", "cluster"])).stderr).toContain(
      "there is no release misspelt",
    );
    t.expect([await s.objects(), await s.status(), read(s.folder, "notes.txt")]).toEqual([
      ["consoles/main", "consoles/theirs"],
      "deployed",
      "mine",
    ]);

    await ok(
      s.plugin([
        "uninstall",
        "rel",
        "misspelt",
        "--ignore-not-found",
        "--scope",
        "cluster",
        "--keep-history",
        "--description",
        "by test",
        "--wait",
        "--cascade",
        "foreground",
      ]),
    );
    t.expect([await s.outside(), await s.status()]).toEqual([[], "uninstalled"]);
    t.expect((await s.helm(["history", "rel"])).stdout).toContain("by test");
  });

  test("a guarded release whose hook image cannot be pulled uninstalls, by its own settings", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    await s.install([
      "--set",
      "finalizerGuard.image.repository=missing,finalizerGuard.image.pullPolicy=Never,finalizerGuard.scope=cluster",
    ]);
    await s.addFinalized("far", { namespace: await s.namespace("other") });
    await s.finalizersOn(2);
    t.expect([(await s.uninstall(["--timeout", "2s"])).exitCode, await s.status()]).toEqual([1, "uninstalling"]);
    await ok(s.plugin(["uninstall", "rel"]));
    t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([[], [], undefined]);
    await s.noHookObjects();
  });

  test("the chart's other delete hooks run, while the guard's stands down", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    write(s.chart, {
      "templates/farewell.yaml":
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: farewell, annotations: {helm.sh/hook: pre-delete}}\n",
    });
    await s.install();
    // The hook would refuse because of this one.
    await s.addFinalized("theirs", { namespace: await s.namespace("other") });
    await s.finalizersOn(2);
    await ok(s.plugin(["uninstall", "rel", "--on-strand", "warn"]));
    t.expect(await get("configmaps", s.ns, "farewell")).toBeDefined();
    t.expect(await s.objects()).toEqual(["consoles/theirs"]);
    await s.noHookObjects();
  });

  test("success is reported only when the CRDs are gone, so an install straight afterwards keeps its own", async (t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false, templated: true });
    await s.install(s.shape.bare);
    await s.addFinalized("by-hand");
    await s.finalizersOn();
    await patch(crds, undefined, s.resource(), { metadata: { finalizers: ["example.org/slow"] } });
    const stuck = await s.plugin(["uninstall", "rel", "--timeout", "12s"]);
    t.expect([stuck.exitCode, stuck.stdout]).toEqual([
      3,
      t.expect.stringMatching(`CustomResourceDefinition ${s.resource()} .finalizer example.org/slow.* is still there`),
    ]);

    const second = s.plugin(["uninstall", "rel"]);
    await s.nextSecond();
    await patch(crds, undefined, s.resource(), { metadata: { finalizers: null } });
    await ok(second);
    await s.install(s.shape.bare);
    await s.addFinalized("again");
    await s.finalizersOn();
    t.expect((await get(crds, undefined, s.resource())).metadata.deletionTimestamp).toBeUndefined();
  });

  test("a chart of custom resources is drained in order, and so are a failed release and plain manifests", async (t) => {
    const s = await scenario(t, "grafana-like", { major, guard: false });
    await s.helm(["install", "rel", s.chart, ...s.shape.bare, "--wait", "--timeout", "1ms"]);
    const content = write(scratch(), {
      "Chart.yaml": "apiVersion: v2\nname: content\nversion: 1.0.0\n",
      "values.yaml": read(s.chart, "values.yaml"),
      "templates/all.yaml": read(s.chart, "templates/resources.yaml"),
    });
    await ok(s.helm(["install", "content", content]));
    await s.finalizersOn();
    await ok(s.plugin(["drain", "content", "--no-backup"]));
    t.expect([await s.objects(), await s.outside(), await s.status("content"), readdirSync(s.folder)]).toEqual([
      [],
      [],
      "deployed",
      [],
    ]);

    const { stdout: input } = await ok(s.helm(["template", "content", content]));
    await ok(kubectl(["create", "--validate=false", "-n", s.ns, "-f", "-"], { input }));
    await s.addFinalized("not-in-them", {
      spec: { instanceSelector: { matchLabels: { dashboards: "other" } } },
      labels: { [`${s.group}/cluster`]: "other" },
    });
    await s.finalizersOn(3);
    await ok(s.plugin(["drain", "--manifest", "-"], { input }));
    t.expect(await s.objects()).toEqual(["dashboards/not-in-them"]);

    await s.add("servers", "other", { labels: { dashboards: "other" } });
    t.expect(await s.status()).toBe("failed");
    await ok(s.plugin(["uninstall", "content", "rel"]));
    t.expect([await s.objects(), await list("secrets", s.ns)]).toEqual([["servers/other"], []]);
  });

  test("--delete-namespace refuses the cluster's own and one that holds more, and otherwise comes last", async (t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false });
    await s.install();
    const other = write(scratch(), { "Chart.yaml": "apiVersion: v2\nname: other\nversion: 1.0.0\n" });
    const refusal = async (words, ...args) =>
      t
        .expect(await s.plugin(["uninstall", "--delete-namespace", ...args]))
        .toMatchObject({ exitCode: 2, stderr: t.expect.stringContaining(words) });
    for (const namespace of ["default", "kube-public"]) {
      await ok(s.helm(["install", s.id, other, "-n", namespace]));
      await refusal("it is the cluster's own", s.id, "-n", namespace);
      await ok(s.helm(["uninstall", s.id, "-n", namespace]));
    }
    await ok(s.helm(["install", "other", other]));
    await refusal("it holds another release: other", "rel");
    await patch("serviceaccounts", s.ns, "default", {
      metadata: { annotations: { "helm.sh/resource-policy": "keep" } },
    });
    await refusal("is marked to keep", "rel", "other");
    t.expect([await s.objects(), await s.status()]).toEqual([["consoles/main"], "deployed"]);

    await patch("serviceaccounts", s.ns, "default", { metadata: { annotations: null } });
    await s.finalizersOn();
    await ok(s.plugin(["uninstall", "other", "rel", "--delete-namespace"]));
    t.expect([await get("namespaces", undefined, s.ns), await s.outside()]).toEqual([undefined, []]);
    await until("nothing is left", async () => (await s.objects()).length === 0);
  });
});
