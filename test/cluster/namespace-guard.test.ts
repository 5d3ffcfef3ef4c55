import { describe, test } from "vitest";
import { mapParallel } from "../../src/collections.ts";
import { conditionsOf, create, get, kubectl, list, remove, until } from "../support/cluster.ts";
import { scenario } from "../support/scenario.ts";
import { diagnosed, doctor, follow } from "../support/stuck.ts";
import { ok } from "../support/tools.ts";

const guard = ["--namespace-guard"];

/** An example with a finalizer that takes three seconds, so that no run passes by winning a race. */
async function installed(t, which, { elsewhere = false, values = [], ...options }) {
  const s = await scenario(t, which, options);
  const backend = await s.namespace("backend");
  const doomed = elsewhere ? await s.namespace("tenant") : s.ns;
  await s.install([
    ...s.shape.bare,
    "--set",
    `backendNamespace=${backend}`,
    ...(elsewhere ? ["--set", `watchNamespaces={${doomed}}`] : []),
    ...values,
  ]);
  await s.operatorReady();
  if (s.shape.plurals.length > 1)
    await s.add(s.shape.plurals[0], "main", { namespace: doomed, labels: { dashboards: "main" } });
  await until("the object is accepted", () =>
    s.addFinalized("slow", { namespace: doomed, spec: { cleanupSeconds: 3 } }).catch(() => false),
  );
  await s.finalizersOn(1);
  return { s, doomed };
}

const layouts = [
  ["sdk-like", "there", 3],
  ["grafana-like", "there", 4],
  ["strimzi-like", "there", 3],
  ["grafana-like", "elsewhere", 3],
  ["strimzi-like", "elsewhere", 4],
];

describe.concurrent("kubectl delete namespace", () => {
  test.for(layouts)("of %s with the operator %s hangs without the guard", async ([which, where, major], t) => {
    const { s, doomed } = await installed(t, which, { major, guard: false, elsewhere: where === "elsewhere" });
    // Up to 1.32 the kinds go in any order, and one pass may outlast any delay. So the finalizer waits for its end.
    const hold = (held) => s.patch(s.shape.finalized, "slow", { spec: { protected: held } }, doomed);
    await hold(true);
    await remove("namespaces", undefined, doomed);
    await until("only the finalizer is left", async () =>
      (await conditionsOf(doomed)).includes("SomeFinalizersRemain"),
    );
    await s.noPods(doomed);
    await hold(false);
    if (which === "grafana-like" && where === "elsewhere")
      await until("the finalizer misses its Server", async () =>
        (await get(s.resource(), doomed, "slow")).status?.conditions[0].message.includes("no Server matches"),
      );
    t.expect([await s.objects(), await s.outside()]).toEqual([[`${s.shape.finalized}/slow!`], ["slow"]]);
  });

  test.for(layouts)("of %s with the operator %s ends by itself with the guard", async ([which, where, major], t) => {
    const { s, doomed } = await installed(t, which, { major, guard, elsewhere: where === "elsewhere" });
    await s.guardActive(doomed);
    await remove("namespaces", undefined, doomed);
    await s.namespaceGone(doomed);
    t.expect(await s.outside()).toEqual([]);
  });

  test("ends with 1,000 objects", async (t) => {
    const { s } = await installed(t, "sdk-like", { guard });
    await mapParallel(
      Array.from({ length: 999 }, (_, index) => `c${index}`),
      16,
      (name) => s.addFinalized(name, { finalizers: [`${s.group}/finalizer`] }),
    );
    await s.guardActive();
    await remove("namespaces", undefined, s.ns);
    await s.namespaceGone();
    t.expect(await s.outside()).toEqual([]);
  });

  test("ends with an operator that serves a webhook, and a second one that `protect` guards", async (t) => {
    const { s } = await installed(t, "sdk-like", { guard, values: ["--set", "webhook=true"] });
    const second = await scenario(t, "grafana-like", { guard: false });
    await ok(s.helm(["install", "second", second.chart, "--set", `backendNamespace=${second.ns}`]));
    await second.patch("dashboards", "errors", { spec: { cleanupSeconds: 15 } }, s.ns);
    await second.finalizersOn();
    const { stdout: input } = await ok(s.plugin(["protect", "second"]));
    await ok(kubectl(["create", "--validate=false", "-f", "-"], { input }));
    const probe = [
      "delete",
      second.resource("servers"),
      "main",
      "-n",
      s.ns,
      "--dry-run=server",
      "--as",
      "system:kube-controller-manager",
      "--as-group",
      "system:masters",
    ];
    await until("the second guard is active", async () =>
      (await kubectl(probe)).stderr.includes("still has the finalizer"),
    );
    await s.guardActive();
    t.expect(await s.outside()).toEqual(["errors", "latency", "slow"]);

    await remove("namespaces", undefined, s.ns);
    await s.namespaceGone();
    t.expect([await s.outside(), await second.outside()]).toEqual([[], []]);
    await follow(s, (await diagnosed(s, "leftover-policy")).repair, "kubectl delete");
    t.expect((await doctor(s)).findings).toEqual([]);
  });

  test("the guard denies no one else, and leaves a namespace without its objects alone", async (t) => {
    const { s } = await installed(t, "grafana-like", { guard, values: ["--set", "backendNamespace="] });
    const empty = await s.namespace("empty");
    await s.guardActive();
    for (const namespace of [s.ns, empty]) await create("configmaps", { metadata: { name: "plain", namespace } });
    await remove("namespaces", undefined, empty);
    await ok(kubectl(["delete", "configmap", "plain", "-n", s.ns]));
    // The operator deletes a ConfigMap for this one, beside an object that has a finalizer.
    await s.addFinalized("quick");
    await s.finalizersOn(2);
    await remove(s.resource(), s.ns, "quick");
    await until("it is cleaned up", async () => String(await s.outside()) === "slow");
    await s.namespaceGone(empty);
    await ok(s.uninstall());
    t.expect(JSON.stringify(await list("validatingadmissionpolicies.admissionregistration.k8s.io"))).not.toContain(
      s.group,
    );
  });

  test("with a broken operator, the namespace and doctor name the object and the command that lifts the guard", async (t) => {
    const { s } = await installed(t, "sdk-like", { guard });
    await Promise.all([s.stopOperator(), s.guardActive()]);
    await remove("namespaces", undefined, s.ns);
    const [, command] = await until("the conditions say why", async () =>
      /Cache slow still has the finalizer .*? To lift this guard: kubectl ([\w\s./=-]+)/.exec(await conditionsOf(s.ns)),
    );
    const { stdout } = await until("doctor says why", () =>
      s.plugin(["doctor"]).then((result) => result.stdout.includes("[operator-not-ready]") && result),
    );
    t.expect(stdout).toMatch(/\[namespace-guard\].*\n.*\n {2}Cache slow still has/);
    t.expect(stdout).toContain(`lift the namespace guard: kubectl ${command}`);

    await follow(s, stdout, "delete validatingadmissionpolicybindings");
    await until("the rest goes", async () => !(await get("deployments.apps", s.ns, "rel-operator")));
  });
});
