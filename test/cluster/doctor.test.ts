import { describe, test } from "vitest";
import { create, kubectl, list, patch, remove, until } from "../support/cluster.ts";
import { scenario } from "../support/scenario.ts";
import { deadWebhook, diagnosed, doctor, stuckNamespace } from "../support/stuck.ts";
import { ok } from "../support/tools.ts";

async function running(t, which, values = [], options = {}) {
  const s = await scenario(t, which, { guard: false, ...options });
  await s.install(values);
  await Promise.all([options.templated || s.finalizersOn(), s.operatorReady()]);
  return s;
}

describe.concurrent("doctor", () => {
  test("exits 0 where all is well, changes nothing, and says what it may not see", async (t) => {
    const s = await running(t, "grafana-like");
    const versions = async () =>
      (await Promise.all([s.resource(), "configmaps", "secrets"].map((resource) => list(resource, s.ns))))
        .flat()
        .map(({ metadata }) => metadata.resourceVersion);
    const before = await versions();
    await ok(kubectl(["create", "clusterrole", s.id, "--verb=get,list", "--resource=*.*"]));
    await ok(kubectl(["create", "clusterrolebinding", s.id, `--clusterrole=${s.id}`, `--user=${s.id}-reader`]));
    // As someone who may write nothing at all.
    t.expect(await doctor(s, "--kube-as-user", `${s.id}-reader`)).toMatchObject({
      exitCode: 0,
      findings: [],
      unseen: [],
    });
    t.expect(await versions()).toEqual(before);

    await ok(kubectl(["create", "rolebinding", "view", "-n", s.ns, "--clusterrole=view", `--user=${s.id}`]));
    const { stdout, exitCode } = await s.plugin(["doctor", "--kube-as-user", s.id]);
    t.expect([exitCode, stdout]).toEqual([
      1,
      t.expect.stringMatching(
        /could not see, for lack of permission: .*\n[\s\S]*Nothing is stuck in what could be seen/,
      ),
    ]);
  });

  test("operator gone", async (t) => {
    const { s } = await stuckNamespace(t, "grafana-like");
    const { objects, repair } = await diagnosed(s, "operator-gone");
    t.expect(objects.map(({ name }) => name)).toEqual(["errors", "latency"]);
    t.expect(repair[0]).toContain(`rescue --chart CHART -n ${s.ns}`);
    t.expect((await doctor(s, "-A")).findings.find(({ summary }) => summary.includes(s.group)).cause).toBe(
      "operator-gone",
    );
  });

  test("operator crash-looping, which is a warning until something is deleted", async (t) => {
    const s = await running(t, "kiali-like");
    await patch("configmaps", s.ns, "rel-operator", { data: { "operator.mjs": "process.exit(1)" } });
    await patch("deployments.apps", s.ns, "rel-operator", {
      spec: {
        strategy: { type: "Recreate", rollingUpdate: null },
        template: { metadata: { labels: { broken: "yes" } } },
      },
    });
    await until("it crashes", async () =>
      (await list("pods", s.ns, { labelSelector: "broken" })).some(
        ({ status }) => status.containerStatuses?.[0].restartCount,
      ),
    );
    await diagnosed(s, "unserved-finalizer");
    await remove(s.resource(), s.ns, "main");
    // For a moment after each restart the container runs.
    await t.expect
      .poll(async () => (await diagnosed(s, "operator-not-ready")).evidence[0], { timeout: 120_000 })
      .toMatch(/CrashLoopBackOff|Error/);
  });

  test("a finalizer that fails with a status condition", async (t) => {
    const s = await running(t, "kiali-like");
    await s.patch("consoles", "main", { spec: { protected: true } });
    await remove(s.resource(), s.ns, "main");
    t.expect((await diagnosed(s, "finalizer-failing")).evidence).toEqual([
      "condition Ready=False CleanupFailed: spec.protected is set",
    ]);
  });

  test("a dead validating webhook", async (t) => {
    const s = await running(t, "kiali-like");
    await deadWebhook(s, "consoles", "main");
    await remove(s.resource(), s.ns, "main");
    t.expect(await diagnosed(s, "dead-webhook")).toMatchObject({
      level: "stuck",
      objects: [{ name: "main" }],
      repair: [t.expect.stringContaining(`kubectl delete validatingwebhookconfigurations/${s.id}`)],
    });
  });

  test("a terminating CRD", async (t) => {
    const s = await running(t, "kiali-like", ["--set", "console="], { templated: true });
    await s.addFinalized("by-hand");
    await s.finalizersOn();
    await ok(s.uninstall());
    await diagnosed(s, "operator-gone", "crd-terminating");
  });

  test("a release left uninstalling, and a leftover stand-down", async (t) => {
    const s = await running(t, "kiali-like", ["--set", "finalizerGuard.dryRun=true"], { guard: [], major: 3 });
    await s.uninstall();
    const labels = { "app.kubernetes.io/name": "finalizer-guard", "app.kubernetes.io/component": "stand-down" };
    await create("configmaps", {
      metadata: { name: "rel-finalizer-guard-00000000-stand-down", namespace: s.ns, labels },
    });
    t.expect((await diagnosed(s, "release-uninstalling", "leftover-stand-down")).repair[1]).toContain(
      `helm rollback rel 1 -n ${s.ns}`,
    );
  });
});
