import { expect, test } from "vitest";
import { findHookVerdicts } from "../../src/commands/doctor/hook-verdicts.ts";
import { keyOf, ofRelease, recordOf } from "../support/decisions.ts";
import { passTime } from "../support/fake-api/release.ts";
import { refusal } from "../support/fake-api/store.ts";
import { fakeHook } from "../support/hook.ts";

const block = (h, name = "far", more = {}) => h.add("Topic", name, { namespace: "other", ...more });
const release = { name: "rel", namespace: "ns" };
const seenByDoctor = async (h, { elsewhere = [], ...state } = {}) => {
  const seen = { namespace: "ns", releases: [], objects: [], readFailures: [], ...state };
  return (await findHookVerdicts(h.client, seen, async () => elsewhere)).map(({ message }) => message);
};

test("retries leave two Events with the last verdict, and a success takes it back", async (t) => {
  const h = await fakeHook(t);
  for (const name of ["first", "second", "first"]) {
    const blocker = block(h, name);
    const { brief } = await h.run();
    expect(brief).toMatch(new RegExp(`^finalizer-guard refused.*\nTopic other/${name} .*stranded: .*\n- .*: kubectl `));
    expect(h.store.all("Event").map(({ involvedObject, message }) => [involvedObject.kind, message])).toEqual([
      ["Job", brief],
      ["Deployment", brief],
    ]);
    expect(await seenByDoctor(h)).toEqual([brief]);
    h.store.amend(h.store.delete(blocker), { finalizers: [] });
  }
  expect((await h.run()).exitCode).toBe(0);
  expect(await seenByDoctor(h)).toEqual([]);
});

test("doctor drops a verdict once the release is rolled back, removed or installed anew", async (t) => {
  const h = await fakeHook(t);
  block(h);
  await h.run();
  const deployed = [{ ...release, status: "deployed" }];
  expect(await seenByDoctor(h, { releases: deployed })).toEqual([]);
  expect(await seenByDoctor(h, { elsewhere: deployed })).toEqual([]);
  h.store.delete(h.operator);
  expect(await seenByDoctor(h)).toEqual([]);
  h.store.add({ ...h.operator, metadata: { ...h.operator.metadata, uid: "new" } });
  expect(await seenByDoctor(h)).toEqual([]);
});

test("a hook in another namespace reads and writes there, and doctor follows", async (t) => {
  const h = await fakeHook(t, { hook: { namespace: "ops" } });
  block(h);
  const { brief } = await h.run();
  expect(h.store.all("Event").map(({ metadata }) => metadata.namespace)).toEqual(["ops", "ops"]);
  expect(await seenByDoctor(h, { releases: [{ ...release, status: "uninstalling" }] })).toEqual([brief]);
  h.put("v1", "ConfigMap", { name: "guard-stand-down" });
  expect((await h.run()).log).toContain("kubectl delete configmap guard-stand-down -n ops");
});

test("without an Event doctor reads the pod's termination message", async (t) => {
  const h = await fakeHook(t);
  const status = { containerStatuses: [{ state: { terminated: { exitCode: 2, message: "refused" } } }] };
  const object = h.put("v1", "Pod", { name: "rel-finalizer-guard-0-x" }, { status });
  const state = { objects: [{ object }], releases: [{ ...release, status: "uninstalling" }] };
  expect(await seenByDoctor(h, state)).toEqual(["refused"]);
});

test("a verdict that cannot be written stays the same", async (t) => {
  const h = await fakeHook(t, { may: ({ resource }) => resource !== "events" });
  const blocker = block(h);
  expect((await h.run({ terminationLog: "/no/such/file" })).exitCode).toBe(2);
  h.store.amend(blocker, { finalizers: [] });
  expect((await h.run({ terminationLog: "/no/such/file" })).exitCode).toBe(0);
});

test("the termination message fits the kubelet's limit, and cuts no command", async (t) => {
  const h = await fakeHook(t);
  const finalizers = ["é".repeat(300)];
  for (let index = 0; index < 30; index++) block(h, `${index}`.padEnd(253, "x"), { finalizers });
  const { brief, ways } = await h.run();
  expect(Buffer.byteLength(brief)).toBeLessThanOrEqual(4096);
  expect(brief.split("\n").filter((line) => line.startsWith("- "))).toEqual(ways.slice(0, 3));
});

const rollBack = "helm rollback rel 2 -n ns";
const keep = { "helm.sh/resource-policy": "keep" };
const stuck = (h) => h.store.amend(h.store.all("Topic")[0], { finalizers: ["demo.io/never"] });
const operatorHas = (change) => (h) => h.store.update({ ...h.operator, ...change });
const lateAfterDelete = { fault: ({ method }) => method === "DELETE" && passTime(120_000) };
const lateAfterLooks = { fault: ({ path }) => path.endsWith("/topics") && passTime(20_000) };
const failing = ({ path }) => {
  if (path.endsWith("/topics")) throw refusal(400, "no");
};

test.for([
  ["a stranger", {}, block, "kubectl describe topics.demo.io far -n other"],
  ["another release's object", {}, (h) => block(h, "x", ofRelease("b")), "kubectl describe topics.demo.io x -n other"],
  ["a keep that was not deployed", {}, (h) => h.add("Cluster", "main", ofRelease("rel", keep)), rollBack],
  ["a stuck object", lateAfterDelete, stuck, "kubectl describe topics.demo.io own -n ns"],
  [
    "an operator that is not ready",
    lateAfterLooks,
    operatorHas({ status: {} }),
    "kubectl describe deployment op -n ns",
  ],
  [
    "a stopped operator",
    lateAfterLooks,
    operatorHas({ spec: { replicas: 0 } }),
    "kubectl scale --replicas=1 deployment op -n ns",
  ],
  ["an operator that is gone", lateAfterLooks, (h) => h.store.delete(h.operator), rollBack],
  ["a dry run", { policy: { dryRun: true } }, () => {}, rollBack],
  ["an error", { fault: failing }, () => {}, "helm uninstall rel -n ns"],
])("the first way on from %s needs no plugin", async ([, setting, prepare, command], t) => {
  const h = await fakeHook(t, setting);
  prepare(h);
  const { ways, brief } = await h.run();
  t.expect(ways[0].replace(/.*?: /, "")).toBe(command);
  t.expect(brief).toContain(ways[0]);
});

test.for([
  ["beside the release", "ns", "helm uninstall rel -n ns", "helmrelease"],
  ["elsewhere", "flux-system", "kubectl annotate helmrelease app -n flux-system", /helm (uninstall|rollback)/],
])("with Flux's record %s, the commands are those that work", async ([, namespace, works, fails], t) => {
  const h = await fakeHook(t);
  const labels = { "helm.toolkit.fluxcd.io/name": "app", "helm.toolkit.fluxcd.io/namespace": namespace };
  h.store.amend(h.operator, { labels });
  block(h);
  const { log } = await h.run();
  expect(log).toContain(works);
  expect(log).not.toMatch(fails);
});

test("under Argo CD no way on needs a Helm release", async (t) => {
  const h = await fakeHook(t, { hook: { argocd: true }, record: recordOf({ deleted: [keyOf("Topic", "own")] }) });
  for (const object of [h.operator, ...h.store.all("ConfigMap")]) h.store.amend(object, { annotations: undefined });
  block(h);
  const { log, ways } = await h.run();
  expect(ways[0]).toContain("kubectl describe");
  expect(log).not.toMatch(/helm |uninstalling/);
});
