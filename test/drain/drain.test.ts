import { expect, test } from "vitest";
import { drain, previewDrain } from "../../src/drain/drain.ts";
import { describeVerdict } from "../../src/drain/messages.ts";
import { keyOf, planOf, recordOf } from "../support/decisions.ts";
import { fakeReleaseFor, passTime } from "../support/fake-api/release.ts";
import { refusal } from "../support/fake-api/store.ts";

const within = (ms) => ({ deadline: Date.now() + ms });

const refusingDeletes =
  (message, lateMs = 0) =>
  ({ method }) => {
    if (method !== "DELETE") return;
    passTime(lateMs);
    throw refusal(400, message);
  };

test("a webhook's refusal of a delete is reported with the object", async (t) => {
  const message = 'admission webhook "check.demo.io" denied the request: it is in use';
  const api = await fakeReleaseFor(t, refusingDeletes(message, 6000));
  api.add("Topic", "x");
  expect(await drain(api.client, planOf(), within(5000))).toMatchObject({
    status: "stuck",
    deleted: 0,
    report: { objects: [{ item: { name: "x" }, evidence: [{ type: "delete-refused", message }] }] },
  });
});

test("another error about an object that is called webhook is an error", async (t) => {
  const api = await fakeReleaseFor(t, refusingDeletes('topics.demo.io "webhook" cannot be handled'));
  api.add("Topic", "webhook");
  await expect(drain(api.client, planOf(), within(5000))).rejects.toThrow("cannot be handled");
});

/** Each is given the number of the look, and uses up the time in one of them. */
const lateLooks = {
  "the first look": (look) => look === 1 && passTime(6000),
  "a later look": (look) => look === 2 && passTime(6000),
  "a look that fails": (look) => {
    if (look < 2) return;
    passTime(6000);
    throw refusal(503, "busy");
  },
};

test.for(Object.keys(lateLooks))("with no ready operator, a timeout during %s is a refusal", async (name, t) => {
  let looks = 0;
  const api = await fakeReleaseFor(t, ({ path }) => path.endsWith("/topics") && lateLooks[name](++looks));
  api.store.update({ ...api.operator, status: {} });
  api.add("Topic", "x");
  const { status, report } = await drain(api.client, planOf(), within(5000));
  expect([status, report.total, api.deleted()]).toEqual(["no-operator", 1, []]);
});

test("an operator that fails after the first delete leaves the drain stuck", async (t) => {
  const api = await fakeReleaseFor(t, ({ method }) => {
    if (method !== "DELETE") return;
    api.store.update({ ...api.operator, status: {} });
    passTime(6000);
  });
  api.store.watchers.length = 0;
  api.add("Topic", "x");
  expect(await drain(api.client, planOf(), within(5000))).toMatchObject({
    status: "stuck",
    deleted: 1,
    report: { operators: [{ state: "not ready" }] },
  });
});

test("a drain's deadline and signal do not reach others who use its client", async (t) => {
  const stop = new AbortController();
  let failures = 1;
  let other: Promise<unknown> | undefined;
  const api = await fakeReleaseFor(t, ({ method, path }) => {
    if (path === "/apis" && failures-- > 0) throw refusal(503, "busy");
    if (method !== "DELETE") return undefined;
    // Past the drain's deadline and its signal, this is still sent and tried again.
    passTime(6000);
    stop.abort();
    other = api.client.request("GET", "/apis");
    return other.catch(() => {});
  });
  api.add("Topic", "x");
  const { status } = await drain(api.client, planOf(), { ...within(5000), signal: stop.signal });
  expect([status, await other]).toMatchObject(["interrupted", { groups: expect.any(Array) }]);
});

test.for([
  ["fresh preview saves the first look", 0, ["planned", "late"]],
  ["stale preview is not acted on", 60_000, ["late", "planned"]],
])("a %s", async ([, ageMs, order], t) => {
  const api = await fakeReleaseFor(t);
  api.add("Topic", "planned");
  const preview = await previewDrain(api.client, planOf(), within(5000));
  expect([preview.status, api.deleted()]).toEqual(["planned", []]);
  api.add("Topic", "late");
  passTime(ageMs);
  const judged = [];
  await drain(api.client, planOf(), {
    ...within(5000),
    preview,
    beforeDeletes: async ({ going }) => judged.push(...going.map(({ item }) => item.name)),
  });
  expect([judged, api.names()]).toEqual([order, []]);
});

test.for([
  ["starting", {}, "drained"],
  ["scaled to zero", { replicas: 0 }, "no-operator"],
])("an operator that is %s after half a minute", async ([, spec, status], t) => {
  let looks = 0;
  const api = await fakeReleaseFor(t, ({ path }) => {
    if (!path.endsWith("/deployments/op")) return;
    if (++looks === 2) passTime(35_000);
    if (looks === 3) api.store.update(api.operator);
  });
  api.store.update({ ...api.operator, spec, status: {} });
  api.add("Topic", "x");
  expect((await drain(api.client, planOf(), within(90_000))).status).toBe(status);
});

test.for([
  ["is marked to keep", { annotations: { "helm.sh/resource-policy": "keep" } }, ["x"]],
  ["changes in another way", { annotations: { note: "seen" } }, []],
])("an object that %s between its verdict and its delete", async ([, change, left], t) => {
  const api = await fakeReleaseFor(t);
  const object = api.add("Topic", "x");
  await drain(api.client, planOf(), { ...within(5000), beforeDeletes: async () => api.store.amend(object, change) });
  expect(api.names()).toEqual(left);
});

test.for([
  [403, /^drained: 1 object deleted; could not look at configmaps, where a finalizer may be left$/],
  [200, /^drained: 1 object deleted, and every finalizer has run$/],
])("the last line after a list of another kind ends in %i", async ([code, line], t) => {
  const api = await fakeReleaseFor(t, ({ path }) => {
    if (code !== 200 && path.endsWith("/configmaps")) throw refusal(code, "forbidden");
  });
  api.add("Topic", "x");
  expect(describeVerdict(await drain(api.client, planOf(), within(5000)))).toMatch(line);
});

test("a list of another kind that fails is not taken for an empty one", async (t) => {
  const api = await fakeReleaseFor(t, ({ path }) => {
    if (!path.endsWith("/persistentvolumeclaims")) return;
    passTime(6000);
    throw refusal(500, "etcd is busy");
  });
  api.add("Topic", "x");
  await expect(drain(api.client, planOf(), within(5000))).rejects.toThrow("etcd is busy");
  expect(api.deleted()).toEqual([]);
});

test("a run awaits what a killed run's deletes left to the garbage collector", async (t) => {
  const api = await fakeReleaseFor(t, ({ path }) => path.endsWith("/services") && passTime(1500));
  const ownerReferences = [{ apiVersion: "demo.io/v1", kind: "Topic", name: "gone", uid: "gone" }];
  const metadata = {
    name: "x",
    namespace: "ns",
    ownerReferences,
    finalizers: ["cloud.io/lb"],
    deletionTimestamp: "now",
  };
  api.store.add({ apiVersion: "v1", kind: "Service", metadata });
  expect(await drain(api.client, planOf(), within(5000))).toMatchObject({ status: "stuck", report: { total: 1 } });
});

test.for([
  [
    "a claim in another namespace that was marked to keep by hand",
    "PersistentVolumeClaim",
    "v1",
    { annotations: { "helm.sh/resource-policy": "keep" } },
  ],
  [
    "an object with a finalizer, of a kind that the plan lacks and whose CRD goes",
    "Widget",
    "demo.io/v1",
    { finalizers: ["a.io/b"] },
  ],
])("Helm would delete %s", async ([, kind, apiVersion, metadata], t) => {
  const api = await fakeReleaseFor(t);
  api.addCrd("widgets.demo.io", "Widget");
  api.store.add({ apiVersion, kind, metadata: { name: "x", namespace: "far", ...metadata } });
  const record = recordOf({ deleted: [keyOf(kind, "x", "far"), keyOf("CustomResourceDefinition", "widgets.demo.io")] });
  expect((await drain(api.client, planOf({ record }), within(5000))).status).toBe("blocked");
});

test("what comes during the drain into a namespace that Helm deletes is still seen", async (t) => {
  const metadata = { name: "late", namespace: "ns", annotations: { "helm.sh/resource-policy": "keep" } };
  const api = await fakeReleaseFor(
    t,
    ({ method }) => method === "DELETE" && api.store.add({ apiVersion: "v1", kind: "ConfigMap", metadata }),
  );
  api.store.add({ apiVersion: "v1", kind: "Namespace", metadata: { name: "ns" } });
  api.add("Topic", "x");
  const record = recordOf({ deleted: [keyOf("Namespace", "ns")] });
  expect(await drain(api.client, planOf({ record }), within(5000))).toMatchObject({ status: "blocked", deleted: 1 });
});
