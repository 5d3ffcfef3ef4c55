import { expect, test } from "vitest";
import { drain } from "../../src/drain/drain.ts";
import { describeTrouble, describeVerdict } from "../../src/drain/messages.ts";
import { keyOf, ofRelease, operator, planOf, recordOf } from "../support/decisions.ts";
import { fakeReleaseFor } from "../support/fake-api/release.ts";
import { identity, rule, workload } from "../support/manifests.ts";

const reconciles = [rule("demo.io", "topics topics/status")];
const tenant = ({ resource = "topics.demo.io", deleted = [], ...more } = {}) => ({
  ...planOf({ operators: [], record: recordOf({ deleted: [keyOf("Topic", "own"), ...deleted] }), ...more }),
  kinds: [{ resource, role: "own", external: true, operators: [] }],
});
// The clock stands still, so a drain that waits for an operator gives up at once.
const drained = (api, plan) => drain(api.client, plan, { deadline: Date.now() + 900 });

function install(api, name, rules, { ready = 1, metadata, container } = {}) {
  for (const object of [
    ...identity(name, rules),
    { ...workload(name, { container }), status: { readyReplicas: ready } },
  ]) {
    const namespace = object.kind.startsWith("Cluster") ? undefined : "ns";
    api.store.add({ ...object, metadata: { name, namespace, ...ofRelease(name), ...metadata } });
  }
}

function bindUser(api) {
  const [, role, binding] = identity("cloud", reconciles);
  api.store.add(role);
  api.store.add({ ...binding, subjects: [{ kind: "User", name: "cloud:controller" }] });
}

test.for([
  ["runs", (api) => install(api, "b", reconciles), {}, "drained"],
  ["is gone", () => {}, {}, "no-operator", "its operator is gone"],
  ["is down", (api) => install(api, "b", reconciles, { ready: 0 }), {}, "no-operator", "ns/b is not ready"],
  ["may be a workload that may do anything", (api) => install(api, "b", [rule("*", "*", "*")]), {}, "drained"],
  ["may be outside the cluster", bindUser, {}, "drained"],
  ["may be out of sight", () => {}, { visible: ["ns"] }, "drained"],
  ["is vouched for", () => {}, { policy: { onStrand: "warn" } }, "drained"],
])("the operator of a chart of custom resources %s", async ([, prepare, plan, status, words = ""], t) => {
  const api = await fakeReleaseFor(t);
  api.add("Topic", "own", ofRelease());
  prepare(api);
  const outcome = await drained(api, tenant(plan));
  expect([outcome.status, api.deleted()]).toEqual([status, status === "drained" ? ["own"] : []]);
  expect(describeTrouble(outcome).join("\n")).toContain(words);
});

test("a wrong guess at a plural or a scope is no success", async (t) => {
  const api = await fakeReleaseFor(t);
  api.add("Topic", "own", ofRelease());
  api.addCrd("zones.demo.io", "Zone", { scope: "Cluster" });
  await expect(drained(api, tenant({ resource: "topices.demo.io" }))).rejects.toThrow("does not cover topics.demo.io");
  const record = recordOf({ deleted: [keyOf("Zone", "own")] });
  await expect(drained(api, tenant({ resource: "zones.demo.io", record, visible: ["ns"] }))).rejects.toThrow(
    "zones.demo.io lie outside",
  );
  expect(api.deleted()).toEqual([]);
});

test("the hook names a kind of the release that it did not look at", async (t) => {
  const api = await fakeReleaseFor(t);
  api.addCrd("alerts.other.io", "Alert");
  const outcome = await drained(api, tenant({ related: [], deleted: ["other.io/Alert/ns/main"] }));
  expect(describeVerdict(outcome)).toContain("could not look at alerts.other.io");
});

test.for([
  ["nothing", undefined, "blocked"],
  ["another program", { container: { image: "other:1" } }, "blocked"],
  ["a second install", {}, "drained"],
])("a foreign carrier of an operator without a CRD is left to %s", async ([, second, status], t) => {
  const api = await fakeReleaseFor(t);
  api.store.update({ ...api.operator, spec: workload("op").spec });
  api.store.add({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "x", namespace: "ns", finalizers: ["lb.io/x"] },
  });
  if (second) install(api, "b", [rule("", "services services/finalizers")], second);
  const plan = { ...planOf({ operators: [operator], carriers: [{ resource: "services", unnamed: true }] }), kinds: [] };
  expect([(await drained(api, plan)).status, api.deleted()]).toEqual([status, []]);
});
