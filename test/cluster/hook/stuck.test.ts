import { describe, test } from "vitest";
import { get, kubectl, list } from "../../support/cluster.ts";
import { said, scenario, typeWayOn } from "../../support/scenario.ts";
import { doctor } from "../../support/stuck.ts";
import { helms, ok } from "../../support/tools.ts";

describe.concurrent.each(helms)("Helm %i", (major) => {
  test("a finalizer that cannot finish is reported before Helm's timeout, and a second uninstall succeeds", async (t) => {
    const s = await scenario(t, "strimzi-like", { major });
    await s.install(["--set", "finalizerGuard.timeoutSeconds=35"]);
    await s.finalizersOn();
    await s.patch("topics", "orders", { spec: { protected: true } });

    const stuck = await s.uninstall(["--timeout", "65s"]);
    t.expect(stuck.exitCode).toBe(1);
    t.expect(said(stuck)).toContain(`Topic ${s.ns}/orders (finalizer ${s.group}/topic-operator) is still there`);
    t.expect(said(stuck)).toContain("condition Ready=False CleanupFailed: spec.protected is set");
    t.expect(said(stuck)).toContain(`operator Deployment ${s.ns}/rel-operator is ready`);
    t.expect(said(stuck)).toContain("finalizerGuard.timeoutSeconds");
    t.expect(said(stuck)).not.toMatch(/timed out waiting|context deadline/);
    // The Broker's turn never came.
    t.expect(await s.objects()).toEqual(["brokers/main", "topics/orders!"]);
    t.expect((await get("deployments.apps", s.ns, "rel-operator")).status.readyReplicas).toBe(1);
    t.expect((await list("jobs.batch", s.ns)).map(({ spec }) => spec.ttlSecondsAfterFinished)).toEqual([3600]);

    t.expect((await typeWayOn(s, said(stuck))).stdout).toContain("spec.protected is set");
    const verdict =
      /finalizer-guard stuck: .*\s+Topic .*orders.*\s+condition .*protected[\s\S]*kubectl describe topics/;
    for (const what of ["pod", "job", "deployment"])
      t.expect((await ok(kubectl(["describe", what, "-n", s.ns]))).stdout).toMatch(verdict);
    const { findings } = await doctor(s);
    t.expect(findings.find(({ cause }) => cause === "release-uninstalling").evidence.join("\n")).toMatch(verdict);

    await s.patch("topics", "orders", { spec: { protected: false } });
    await ok(s.uninstall());
    t.expect([await s.objects(), await s.outside()]).toEqual([[], []]);
    await s.noHookObjects();
    t.expect(await list("events", s.ns, { fieldSelector: "reason=UninstallStopped" })).toEqual([]);
  });

  test("with no operator pod it refuses, and leaves no object terminating", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    await s.install(["--set", "finalizerGuard.timeoutSeconds=45"]);
    await s.finalizersOn();
    await s.stopOperator();
    const log = said(await s.uninstall());
    t.expect(log).toContain("refused: no operator pod is ready");
    t.expect(await s.objects()).toEqual(["consoles/main"]);
    await typeWayOn(s, log);
    await s.operatorReady();
  });
});
