import { beforeAll, describe, test } from "vitest";
import { create, patch, remove, until } from "../support/cluster.ts";
import { faultyProxy } from "../support/faulty-proxy.ts";
import { inTurn } from "../support/helms-in-turn.ts";
import { createOlmCrds, olm, playOlm, remainsOf } from "../support/olm.ts";
import { scenario } from "../support/scenario.ts";
import { helms, ok, plugin, scratch, write } from "../support/tools.ts";

beforeAll(createOlmCrds);

/** Two subscribed operators in one namespace, each with an object. The first is subscribed to by `how`. */
async function twoOperators(t, major, how, finalizer) {
  const [s, other] = await Promise.all([1, 2].map(() => scenario(t, "kiali-like", { major, guard: false })));
  const subscription = (id) => ({
    apiVersion: "operators.coreos.com/v1alpha1",
    kind: "Subscription",
    metadata: { name: id, namespace: s.ns },
    spec: { name: id },
  });
  const chart = write(scratch(), {
    "Chart.yaml": "apiVersion: v2\nname: installer\nversion: 1.0.0\n",
    "templates/subscription.yaml": `# OLM\n${JSON.stringify(subscription(s.id))}\n`,
  });
  if (how === "hook") {
    t.expect((await plugin(["inject", chart])).stderr).toContain("--kind PLURAL.GROUP");
    await ok(plugin(["inject", chart, "--kind", s.resource(), "--scope", "namespace"], { major }));
  }
  await (how === "alone" ? create(olm("subscriptions"), subscription(s.id)) : ok(s.helm(["install", "rel", chart])));
  await create(olm("subscriptions"), subscription(other.id));
  for (const operator of [s, other]) {
    await playOlm(t, operator, s.ns, finalizer);
    await operator.addFinalized(operator.id, { namespace: s.ns });
  }
  await Promise.all([s.finalizersOn(), other.finalizersOn(), other.operatorReady(s.ns, `${other.id}-operator`)]);
  const untouched = await remainsOf(other, s.ns);
  t.expect(untouched).toHaveLength(8);
  const expectOnlyFirstGone = async () => {
    await until("the first operator is gone", async () => (await remainsOf(s, s.ns)).length === 0);
    t.expect(await remainsOf(other, s.ns)).toEqual(untouched);
  };
  return { s, expectOnlyFirstGone };
}

describe.concurrent.each(helms)("Helm %i", (major) => {
  const test = inTurn(major);
  // Between them the two Helms meet each way with and without OLM's finalizer.
  test("a release that holds a Subscription ends with nothing of that operator", async (t) => {
    const { s, expectOnlyFirstGone } = await twoOperators(t, major, "release", major === 3);
    t.expect((await s.plugin(["uninstall", "--subscription", s.id])).stderr).toContain("belongs to Helm release");
    const { stdout } = await ok(s.plugin(["uninstall", "rel", "--prune"]));
    t.expect(stdout).toContain(
      `left behind: ClusterRole ${s.id}-bundled: it came with the operator's bundle; --prune skips it`,
    );
    await expectOnlyFirstGone();
  });

  test("so does --subscription, also after a run that got as far as the Subscription", async (t) => {
    const { s, expectOnlyFirstGone } = await twoOperators(t, major, "alone", major === 4);
    t.expect((await s.plugin(["uninstall", "--subscription", "misspelt"])).stderr).toContain(
      "there is no Subscription misspelt",
    );
    if (major === 3) await remove(olm("subscriptions"), s.ns, s.id);
    await ok(s.plugin(["uninstall", "--subscription", s.id]));
    await expectOnlyFirstGone();
  });

  test("so does the hook of a Subscription chart", async (t) => {
    const { s, expectOnlyFirstGone } = await twoOperators(t, major, "hook", true);
    await ok(s.uninstall());
    await expectOnlyFirstGone();
  });
});

test("a 404 on OLM's lists means that OLM is gone only if its kinds are no longer served", async (t) => {
  const { s } = await twoOperators(t, 4, "release", false);
  const lost = await faultyProxy(t, (r) => r.path.includes("/clusterserviceversions?") && r.refuse(404));
  const { exitCode, stderr } = await s.plugin(["drain", "rel"], { env: lost.env });
  t.expect([exitCode, stderr]).toEqual([1, t.expect.stringContaining("clusterserviceversions: 404")]);

  const gone = await faultyProxy(t, (r) => r.path.startsWith("/apis/operators.coreos.com") && r.refuse(404));
  t.expect((await ok(s.plugin(["drain", "rel"], { env: gone.env }))).stdout).toContain("nothing to delete");
});

test("the CSV stays while an InstallPlan that would bring it back is still installing", async (t) => {
  const { s, expectOnlyFirstGone } = await twoOperators(t, 4, "release", true);
  const setPhase = (phase) => patch(olm("installplans"), s.ns, s.id, { status: { phase } });
  await setPhase("Installing");
  const { exitCode, stdout } = await s.plugin(["uninstall", "rel", "--timeout", "12s"]);
  t.expect([exitCode, stdout]).toEqual([3, t.expect.stringContaining(`InstallPlan ${s.id} is still installing`)]);
  t.expect(await remainsOf(s, s.ns)).toEqual(t.expect.arrayContaining(["subscriptions", "clusterserviceversions"]));

  await setPhase("Complete");
  await ok(s.plugin(["uninstall", "rel"]));
  await expectOnlyFirstGone();
});
