import { describe, test } from "vitest";
import { mapParallel } from "../../../src/collections.ts";
import { get, list, patch, remove, until } from "../../support/cluster.ts";
import { faultyProxy } from "../../support/faulty-proxy.ts";
import { inTurn } from "../../support/helms-in-turn.ts";
import { killedAtHelm, onTerminal } from "../../support/interrupt.ts";
import { scenario } from "../../support/scenario.ts";
import { helmBinary, helms, ok, read, write } from "../../support/tools.ts";

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);
  test("a stuck finalizer ends at --timeout with exit 3, the cause, and the operator still running", async (t) => {
    const s = await scenario(t, "grafana-like", { major, guard: false });
    await s.install();
    await s.finalizersOn();
    await s.operatorReady();
    await s.patch("dashboards", "errors", { spec: { protected: true } });
    const { exitCode, stdout } = await s.plugin(["uninstall", "rel", "--timeout", "10s"]);
    t.expect([exitCode, stdout]).toEqual([
      3,
      t.expect.stringMatching(
        /errors \(finalizer .*cleanup\) is still there\n {2}condition Ready=False CleanupFailed: spec.protected is set/,
      ),
    ]);
    t.expect([await s.objects(), await s.status()]).toEqual([["dashboards/errors!", "servers/main"], "deployed"]);
    t.expect((await get("deployments.apps", s.ns, "rel-operator")).status.readyReplicas).toBe(1);
  });

  test("killed at each step in turn, the next run goes on and the last finishes the job", async (t) => {
    const s = await scenario(t, "strimzi-like", { major, guard: false });
    await s.install();
    await s.finalizersOn();
    const args = ["uninstall", "rel", "--backup", "backup.yaml"];
    const moments = [
      ({ method }) => method === "POST",
      ({ method }) => method === "DELETE",
      ({ method, path }) => method === "DELETE" && path.includes("/brokers/"),
    ];
    for (const isTheMoment of moments) {
      // The request still reaches the server, but the plugin never hears the answer.
      const proxy = await faultyProxy(t, (request) => isTheMoment(request) && running.kill("SIGKILL") && false);
      const running = s.direct(args, { env: { ...proxy.env, HELM_BIN: helmBinary(major) } });
      t.expect((await running).signal).toBe("SIGKILL");
    }
    for (const moment of ["before", "after"])
      t.expect((await s.direct(args, { env: await killedAtHelm(major, moment) })).signal).toBe("SIGKILL");
    t.expect(await s.status()).toBe("uninstalled");
    await ok(s.plugin(args));
    t.expect([await s.objects(), await s.outside(), await s.status()]).toEqual([[], [], undefined]);
    t.expect(read(s.folder, "backup.yaml")).toMatch(/name: main[\s\S]*name: orders/);
  });

  test("a release in a terminating namespace uninstalls", async (t) => {
    const s = await scenario(t, "kiali-like", { major });
    write(s.chart, {
      "templates/farewell.yaml":
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: farewell, annotations: {helm.sh/hook: pre-delete}}\n",
    });
    await s.install([...s.shape.bare, "--set", "replicas=0"]);
    const record = "sh.helm.release.v1.rel.v1";
    await patch("secrets", s.ns, record, { metadata: { finalizers: ["example.org/hold"] } });
    t.onTestFinished(() => patch("secrets", s.ns, record, { metadata: { finalizers: null } }).catch(() => {}));
    await remove("namespaces", undefined, s.ns);
    const { stderr } = await ok(s.plugin(["uninstall", "rel"]));
    t.expect(stderr).toContain("nothing can be created in a terminating namespace");
    t.expect(await get("clusterroles.rbac.authorization.k8s.io", undefined, `${s.ns}-rel-operator`)).toBeUndefined();
  });
});

describe.concurrent("at a terminal", () => {
  test("Ctrl-C stops further deletes at once and says where things stand", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install([...s.shape.bare, "--set", "replicas=0"]);
    await mapParallel(
      Array.from({ length: 300 }, (_, index) => `c${index}`),
      16,
      (name) => s.add("consoles", name),
    );
    const proxy = await faultyProxy(t, async ({ deletes }) => {
      if (deletes.length < 20) return false;
      if (!running.killed) running.kill("SIGINT");
      // What is under way is held until the signal has surely arrived.
      return s.nextSecond().then(() => false);
    });
    const running = s.direct(["uninstall", "rel", "--purge"], { env: { ...proxy.env, HELM_BIN: helmBinary(4) } });
    const { exitCode, stdout } = await running;
    const left = (await list(s.resource())).length;
    t.expect([exitCode, await s.status()]).toEqual([130, "deployed"]);
    t.expect(left).toBeGreaterThan(240);
    t.expect(stdout).toContain(`interrupted: ${300 - left} objects deleted`);
  });

  test("it asks before it deletes what the release does not own, and NO_COLOR is honoured", async (t) => {
    const s = await scenario(t, "kiali-like", { guard: false });
    await s.install();
    await s.addFinalized("by-hand");
    await s.finalizersOn(2);
    const answering = (answer) => onTerminal(s, ["uninstall", "rel"], answer);
    t.expect(await answering("")).toMatchObject({
      exitCode: 2,
      stdout: t.expect.stringContaining("Delete 1 object that the release does not own? [y/N]"),
    });
    t.expect(await s.objects()).toEqual(["consoles/by-hand", "consoles/main"]);
    const { stdout } = await ok(answering("y"));
    t.expect(stdout).not.toContain("\x1b[2m");
    await until("all is finalized", async () => (await s.outside()).length === 0);
  });
});
