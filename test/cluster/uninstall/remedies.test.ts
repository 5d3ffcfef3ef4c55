import { describe, test } from "vitest";
import { get, list, patch, remove, until } from "../../support/cluster.ts";
import { otherContext, printedCommand, runAsPrinted } from "../../support/printed.ts";
import { scenario } from "../../support/scenario.ts";
import { chartOf } from "../../support/stack.ts";
import { ok } from "../../support/tools.ts";

/** Runs a command that has to fail, with another context current, and gives the ways on that it prints. */
async function refusal(t, s, args, exitCode = 2) {
  const result = await s.plugin([...args, ...otherContext()]);
  t.expect(result.exitCode, result.all).toBe(exitCode);
  const printed = (pattern) => printedCommand(result.all, pattern);
  return { ...result, printed, type: (pattern) => ok(runAsPrinted(printed(pattern), { major: s.major })) };
}

describe.concurrent("each way on works as it is printed", () => {
  test("past objects that block", async (t) => {
    const s = await scenario(t, "grafana-like", { guard: false });
    const other = await s.namespace("other");
    await s.install();
    await s.addFinalized("near");
    await s.finalizersOn(3);
    const dry = ["uninstall", "rel", "--scope", "release", "--dry-run"];
    const near = await refusal(t, s, dry);
    t.expect(near.stdout).not.toContain("--scope cluster");
    await Promise.all([near.type("--scope namespace --dry-run"), near.type("kubectl delete")]);
    t.expect(await s.objects()).toContain("dashboards/near");

    const spec = { instanceSelector: { matchLabels: { dashboards: "main" } } };
    const theirs = { apiVersion: `${s.group}/v1`, kind: "Dashboard", metadata: { name: "theirs" }, spec };
    await ok(s.helm(["install", "app", chartOf([theirs]), "-n", other]));
    await Promise.all(["one", "two"].map((name) => s.addFinalized(name, { namespace: other })));
    await s.finalizersOn(6);
    const drain = ["drain", "rel", "--no-backup"];
    const mixed = await refusal(t, s, drain);
    // No scope takes another release's object.
    t.expect(mixed.stdout).not.toContain("--scope");
    await mixed.type("uninstall app");
    await (await refusal(t, s, drain)).type("kubectl delete");
    t.expect(await s.outside()).toEqual(["errors", "latency", "near"]);

    const { uid } = (await get(s.resource("servers"), s.ns, "main")).metadata;
    const ownerReferences = [{ apiVersion: `${s.group}/v1`, kind: "Server", name: "main", uid }];
    await s.add("servers", "kept", { ownerReferences, annotations: { "helm.sh/resource-policy": "keep" } });
    await (await refusal(t, s, drain)).type("kubectl patch");
    await s.addFinalized("far", { namespace: other });
    await s.finalizersOn(4);
    await (await refusal(t, s, ["uninstall", "rel", "--keep-history"])).type("--scope cluster");
    t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([["servers/kept"], [], "uninstalled"]);
  });

  test("from an operator that is stopped, gone, or cannot come back", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install();
    await s.finalizersOn();
    const brief = ["uninstall", "rel", "--timeout", "3s"];
    await s.stopOperator();
    await (await refusal(t, s, brief)).type("kubectl scale");
    await s.operatorReady();
    await remove("deployments.apps", s.ns, "rel-operator");
    await (await refusal(t, s, brief)).type("helm rollback");
    await s.operatorReady();

    const namespace = await s.namespace("other");
    await s.addFinalized("far", { namespace });
    await s.finalizersOn(2);
    await (await refusal(t, s, ["drain", "rel", "--no-backup"])).type("--on-strand warn");
    t.expect(await s.objects()).toEqual(["consoles/far"]);

    const record = "sh.helm.release.v1.rel.v2";
    await patch("secrets", s.ns, record, { metadata: { finalizers: ["example.org/hold"] } });
    t.onTestFinished(() => patch("secrets", s.ns, record, { metadata: { finalizers: null } }).catch(() => {}));
    await s.add("consoles", "main", { finalizers: (await list(s.resource()))[0].metadata.finalizers });
    await s.stopOperator();
    await remove("namespaces", undefined, s.ns);
    await until("the operator is gone", async () => !(await get("deployments.apps", s.ns, "rel-operator")));
    const closed = await refusal(t, s, [...brief, "--on-strand", "warn"]);
    t.expect(closed.stdout).not.toMatch(/repair|install the|rollback/);
    t.expect((await runAsPrinted(closed.printed("doctor"))).stdout).toMatch(/main[\s\S]*rescue/);
  });
});
