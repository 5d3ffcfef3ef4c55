import { describe, expect, test } from "vitest";
import { drain } from "../../src/drain/drain.ts";
import { groupsNamedIn } from "../../src/model/named-groups.ts";
import { ofRelease, planOf } from "../support/decisions.ts";
import { fakeReleaseFor, finalizer } from "../support/fake-api/release.ts";
import { refusal } from "../support/fake-api/store.ts";
import { identity, rule, workload } from "../support/manifests.ts";

// Like the AWS controllers: each has a group of its own, and both serve the Topics of the group above.
const shared = rule("demo.io", "topics topics/status");
const ownGroup = (name) => rule(`${name}.demo.io`, "stores stores/status");
const from = (...names) => ({
  spec: { from: names.map((name) => ({ group: `${name}.demo.io`, kind: "Store", name: "main" })) },
});
const held = (...finalizers) => ({ finalizers });
const kinds = ["topics.demo.io", "stores.bucket.demo.io"].map((resource) => ({
  resource,
  role: "managed",
  operators: ["op"],
}));

/** Drains the bucket operator in `ns`, with a Store and one Topic beside it, while the queue operator stays. */
async function outcomeOf(t, { spec, ...metadata }, given = {}) {
  const { home = "far", image = "queue:1", rules = [shared, ownGroup("queue")], fault, visible, ...policy } = given;
  const api = await fakeReleaseFor(t, fault);
  api.addCrd("stores.bucket.demo.io", "Store");
  for (const name of ["demo.io/bucket", "demo.io/queue", "bucket.demo.io/cleanup"]) api.finalize(name);
  api.store.update({ ...api.operator, spec: workload("op", { container: { image: "bucket:1" } }).spec });
  for (const object of identity("op", [shared, ownGroup("bucket")])) api.store.add(object);
  const [account, role, binding] = identity("queue", rules);
  for (const object of [role, { ...binding, subjects: [{ ...binding.subjects[0], namespace: home }] }])
    api.store.add(object);
  for (const object of [account, workload("queue", { container: { image } })])
    api.store.add({ ...object, metadata: { name: "queue", namespace: home, ...ofRelease("queue") } });
  const usual = { namespace: "ns", creationTimestamp: "2026-02-01", finalizers: [finalizer] };
  api.store.add({ apiVersion: "demo.io/v1", kind: "Topic", metadata: { name: "it", ...usual, ...metadata }, spec });
  if (policy.scope !== "release")
    api.store.add({ apiVersion: "bucket.demo.io/v1", kind: "Store", metadata: { name: "main", ...usual } });
  const plan = { ...planOf({ policy, visible }), kinds };
  const { status } = await drain(api.client, plan, { deadline: Date.now() + 5000 });
  return `${status}, ${api.deleted().includes("it") ? "deleted" : "spared"}`;
}

describe.each(["release", "namespace", "cluster"])("with the scope %s", (scope) => {
  test.for([
    ["in another namespace", {}],
    ["in the same namespace", { home: "ns" }],
    ["that runs the same image", { image: "bucket:1" }],
    ["and with purge", { purge: true }],
  ])("a sibling %s keeps its object, and nothing is refused", async ([, given], t) => {
    expect(await outcomeOf(t, from("queue"), { scope, ...given })).toBe("drained, spared");
  });
});

test.for([
  ["shows nothing", {}, "drained, spared"],
  ["has no finalizer", held(), "drained, spared"],
  ["bears the sibling's finalizer", held("demo.io/queue"), "drained, spared"],
  ["names our group", from("bucket"), "drained, deleted"],
  ["bears a finalizer with our name", held("demo.io/bucket"), "drained, deleted"],
  ["bears a finalizer in our group", held("bucket.demo.io/cleanup"), "drained, deleted"],
  ["names both groups", from("bucket", "queue"), "blocked, spared"],
  [
    "names our group and bears the sibling's finalizer",
    { ...from("bucket"), ...held("demo.io/queue") },
    "blocked, spared",
  ],
  ["bears the finalizers of both", held("demo.io/bucket", "demo.io/queue"), "blocked, spared"],
])("an object of a shared kind that %s", async ([, object, outcome], t) => {
  expect(await outcomeOf(t, object, { purge: true })).toBe(outcome);
});

test.for([
  ["a finalizer that both run", from("bucket"), "drained, spared"],
  ["our finalizer", held("demo.io/bucket"), "blocked, spared"],
])("outside the scope, an object with %s", async ([, object, outcome], t) => {
  expect(await outcomeOf(t, object, { scope: "release" })).toBe(outcome);
});

const aConsole = { rules: [rule("demo.io", "topics")] };
const sameKinds = [shared, ownGroup("bucket")];

test.for([
  ["nothing that may update it", {}, { rules: [ownGroup("queue")] }, "drained, deleted"],
  ["a copy of the operator far away", {}, { image: "bucket:2", rules: sameKinds }, "drained, deleted"],
  ["another program for the same kinds", {}, { rules: sameKinds }, "drained, spared"],
  ["the same, and a finalizer with our name", held("demo.io/bucket"), { rules: sameKinds }, "blocked, spared"],
  ["a console far away", {}, aConsole, "drained, deleted"],
  ["the same, and a finalizer with its name", held("demo.io/queue"), aConsole, "blocked, spared"],
])("an object beside the operator, with %s", async ([, object, given, outcome], t) => {
  expect(await outcomeOf(t, object, given)).toBe(outcome);
});

test.for([
  ["queue", "blocked, spared"],
  ["bucket", "drained, deleted"],
])("with only Roles, no sibling is seen, and an object names the group of %s", async ([name, outcome], t) => {
  const fault = ({ path }) => {
    if (path.includes("/clusterrole")) throw refusal(403, "forbidden");
  };
  expect(await outcomeOf(t, from(name), { fault, visible: ["ns"] })).toBe(outcome);
});

test("a spec names groups in its references, and not in a pod's settings or in other strings", () => {
  const spec = {
    host: "example.com",
    owner: { apiVersion: "apps/v1" },
    to: [{ ref: { apiVersion: "a.demo.io/v1" } }, { apiGroups: ["b.demo.io", null] }],
    volumes: [{ apiGroup: "c.demo.io" }],
  };
  expect([groupsNamedIn(spec), groupsNamedIn(null)]).toEqual([["a.demo.io", "b.demo.io"], undefined]);
});
