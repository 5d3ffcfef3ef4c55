import { describe, test } from "vitest";
import { create, get, remove } from "../support/cluster.ts";
import { faultyProxy } from "../support/faulty-proxy.ts";
import { scenario } from "../support/scenario.ts";
import { deadWebhook } from "../support/stuck.ts";
import { ok } from "../support/tools.ts";

async function running(t, which = "kiali-like") {
  const s = await scenario(t, which, { guard: false });
  await s.install();
  await Promise.all([s.finalizersOn(), s.operatorReady()]);
  return s;
}

describe.concurrent("the engine", () => {
  test("an object that was replaced after the look is judged again, not deleted", async (t) => {
    const s = await running(t, "grafana-like");
    await s.add("servers", "swapped");
    let swapped = false;
    const proxy = await faultyProxy(t, async ({ method, path }) => {
      if (swapped || method !== "DELETE" || !path.endsWith("/swapped")) return false;
      swapped = true;
      await remove(s.resource("servers"), s.ns, "swapped");
      await s.add("servers", "swapped", { annotations: { "helm.sh/resource-policy": "keep" } });
      return false;
    });
    await ok(s.plugin(["drain", "rel", "--purge"], { env: proxy.env }));
    t.expect([swapped, await s.objects()]).toEqual([true, ["servers/swapped"]]);
  });

  test.for([
    ["consoles", "kiali-like", 3],
    ["servers", "grafana-like", 0],
  ])("one of %s that keeps coming back is reported with its creator", async ([plural, which, exitCode], t) => {
    const s = await running(t, which);
    const again = () =>
      s.add(plural, "phoenix", { finalizers: exitCode ? [`${s.group}/finalizer`] : [] }).catch(() => {});
    // Back by the time of each look.
    const proxy = await faultyProxy(
      t,
      async ({ path }) => path.endsWith("/deployments/rel-operator") && (await again()) && false,
    );
    const result = await s.plugin(["drain", "rel", "--purge"], { env: proxy.env });
    t.expect([result.exitCode, result.stdout]).toEqual([
      exitCode,
      t.expect.stringContaining("keeps coming back, created by finalizer-guard"),
    ]);
  });

  test("what a deleted object owns is awaited, and a dead webhook and a warning event are reported", async (t) => {
    const s = await running(t, "grafana-like");
    const { apiVersion, kind, metadata } = await s.add("servers", "owner");
    await s.addFinalized("child", {
      ownerReferences: [{ apiVersion, kind, name: "owner", uid: metadata.uid, controller: true }],
    });
    await s.finalizersOn(3);
    const { uid } = (await get(s.resource(), s.ns, "errors")).metadata;
    await create("events", {
      metadata: { name: "trouble", namespace: s.ns },
      type: "Warning",
      reason: "Odd",
      message: "red \u001b[31malert",
      involvedObject: { uid, namespace: s.ns },
    });
    await deadWebhook(s, "dashboards", "child");
    const plan = JSON.parse((await s.plugin(["drain", "rel", "--dry-run", "-o", "json"])).stdout).releases[0].objects;
    t.expect(
      plan
        .filter(({ name }) => ["owner", "child"].includes(name))
        .map(({ verdict }) => verdict)
        .sort(),
    ).toEqual(["await", "delete"]);

    const { exitCode, stdout } = await s.plugin(["drain", "rel", "--timeout", "10s"]);
    t.expect([exitCode, stdout]).toEqual([
      3,
      t.expect.stringContaining(`webhook ${s.group} of validatingwebhookconfigurations/${s.id} has no ready pod`),
    ]);
    t.expect(stdout).toContain("event Odd: red \ufffd[31malert");
  });
});
