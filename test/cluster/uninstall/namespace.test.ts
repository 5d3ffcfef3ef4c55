import { describe } from "vitest";
import { applyCrds, get, kubectl, patch } from "../../support/cluster.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { killedAtHelm } from "../../support/interrupt.ts";
import { printedCommand, runAsPrinted } from "../../support/printed.ts";
import { scenario } from "../../support/scenario.ts";
import { chartOf } from "../../support/stack.ts";
import { edit, helms, ok, read } from "../../support/tools.ts";

const wholly = ["uninstall", "--all", "--delete-namespace"];

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);

  test("an unguarded operator, its resources and their namespace go with one command", async (t) => {
    const s = await scenario(t, "sdk-like", { major, guard: false });
    const backend = await s.namespace("backend");
    await applyCrds(s.chart);
    await s.add("caches", "older");
    await s.nextSecond();
    await s.install(["--set", `backendNamespace=${backend}`]);
    const { metadata: owner } = await s.add("caches", "by-hand");
    await s.finalizersOn(4);

    // As an operator that is built on Helm makes them.
    const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } };
    await ok(s.helm(["install", "made", chartOf([settings])]));
    const ownerReferences = [{ apiVersion: `${s.group}/v1`, kind: "Cache", name: owner.name, uid: owner.uid }];
    await patch("secrets", s.ns, "sh.helm.release.v1.made.v1", { metadata: { ownerReferences } });
    await ok(s.helm(["install", "web", chartOf([{ ...settings, metadata: { name: "web" } }])]));

    const narrowed = await s.plugin([...wholly, "--scope", "release"]);
    t.expect([narrowed.exitCode, (await s.objects()).length]).toEqual([2, 4]);
    const named = await s.plugin(["uninstall", "rel", "--delete-namespace", "--include-older", "--dry-run"]);
    t.expect(named.stderr).toContain("it holds another release: web\n");
    await ok(runAsPrinted(printedCommand(named.stderr, " web "), { major }));

    const args = [...wholly, "--backup", "backup.yaml"];
    t.expect((await s.direct(args, { env: await killedAtHelm(major, "after") })).signal).toBe("SIGKILL");
    await ok(s.plugin(args));
    t.expect([await get("namespaces", undefined, s.ns), await s.objects(), await s.outside()]).toEqual([
      undefined,
      [],
      [],
    ]);
    t.expect(read(s.folder, "backup.yaml").match(/^kind: Cache/gm)).toHaveLength(4);
    await ok(s.plugin(args));
  });

  test("what another namespace's operator finalizes goes while the Secret that it needs is there", async (t) => {
    const s = await scenario(t, "grafana-like", { major, guard: false });
    edit(s.chart, "templates/rbac.yaml", (text) =>
      text.replace("[configmaps]\n    verbs: [create,", "[configmaps, secrets]\n    verbs: [get, create,"),
    );
    edit(s.chart, "files/operator.mjs", (text) =>
      text.replace(
        "    await dashboards.remove(",
        '    await api("GET", ["/api/v1/namespaces", dashboard.metadata.namespace, "secrets/token"].join("/"));\n$&',
      ),
    );
    await s.install(s.shape.bare);
    const project = async (name) => {
      const namespace = await s.namespace(name);
      const token = { apiVersion: "v1", kind: "Secret", metadata: { name: "token" } };
      await ok(s.helm(["install", "app", chartOf([token]), "-n", namespace]));
      await s.add("servers", name, { namespace, labels: { dashboards: name } });
      await s.addFinalized(name, { namespace, spec: { instanceSelector: { matchLabels: { dashboards: name } } } });
      return namespace;
    };
    const [drained, plain] = await Promise.all([project("drained"), project("plain")]);
    await s.finalizersOn(2);

    await ok(s.helm(["uninstall", "app", "-n", plain]));
    await ok(kubectl(["delete", s.resource(), "plain", "-n", plain, "--wait=false"]));
    const { stdout } = await ok(s.plugin([...wholly, "-n", drained, "-o", "json"]));
    t.expect(JSON.parse(stdout)).toMatchObject({
      drains: [{ namespace: drained, status: "drained", deleted: 1 }],
      releases: [{ name: "app", status: "uninstalled" }],
    });
    t.expect(await get("namespaces", undefined, drained)).toBeUndefined();
    t.expect([await s.objects(), await s.outside()]).toEqual([["dashboards/plain!", "servers/plain"], ["plain"]]);
  });

  test("an operator that came by kubectl is drained, unless other namespaces need it", async (t) => {
    const s = await scenario(t, "kiali-like", { major, guard: false });
    await applyCrds(s.chart);
    const { stdout: input } = await ok(s.helm(["template", "rel", s.chart]));
    await ok(kubectl(["create", "--validate=false", "-n", s.ns, "-f", "-"], { input }));
    const namespace = await s.namespace("tenant");
    await s.addFinalized("theirs", { namespace });
    await s.finalizersOn(2);
    const refused = await s.plugin(wholly);
    t.expect([refused.exitCode, refused.stderr]).toEqual([
      2,
      t.expect.stringMatching(/rel-operator .*alone can finalize .*theirs/),
    ]);
    t.expect(await s.objects()).toEqual(["consoles/main", "consoles/theirs"]);

    await ok(runAsPrinted(printedCommand(refused.stderr, "--on-strand warn"), { major }));
    t.expect([await get("namespaces", undefined, s.ns), await s.objects(), await s.outside()]).toEqual([
      undefined,
      ["consoles/theirs"],
      ["theirs"],
    ]);
  });
});
