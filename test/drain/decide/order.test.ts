import { expect, test } from "vitest";
import { decide, object, ofRelease, ownedBy, resourceOf } from "../../support/decisions.ts";

const cluster = (more = {}) => object("Cluster", "main", { labels: { tier: "gold" }, ...more });
const before = (kind) => ({ before: [resourceOf(kind)] });

test.for([
  ["a label", { labels: { "demo.io/cluster": "main" } }],
  ["a name", { spec: { clusterName: "main" } }],
  ["a reference", { spec: { parentRefs: [{ name: "main" }] } }],
  ["a reference with a kind", { spec: { deep: { target: { kind: "Cluster", name: "main" } } } }],
  ["a selector", { spec: { instanceSelector: { matchLabels: { tier: "gold" } } } }],
  ["an expression", { spec: { clusterSelector: { matchExpressions: [{ key: "tier", operator: "Exists" }] } } }],
  ["a plain field", { spec: { broker: "main" } }],
])("what refers by %s goes first", ([, metadata]) => {
  expect(decide([cluster(), object("Topic", "t", metadata)]).steps).toEqual([["t"], ["main"]]);
});

test.for([
  ["the instance label", { labels: { "app.kubernetes.io/instance": "main" } }],
  ["a Secret of that name", { spec: { secretRef: { name: "main" }, tlsSecretName: "main" } }],
  ["another kind of that name", { spec: { targetRef: { kind: "Deployment", name: "main" } } }],
  ["another namespace", { spec: { clusterRef: { name: "main", namespace: "far" } } }],
  ["a node selector", { spec: { nodeSelector: { tier: "gold" } } }],
  ["a container", { spec: { template: { containers: [{ name: "main" }] } } }],
])("%s is no evidence", ([, metadata]) => {
  expect(decide([cluster(), object("Topic", "t", metadata)]).steps).toEqual([["main", "t"]]);
});

test("an object with no finalizer and no edge goes last", () => {
  expect(decide([cluster({ ...ofRelease(), finalizers: [] }), object("Topic", "t")]).steps).toEqual([["t"], ["main"]]);
});

test("a guess does not put an object without a finalizer first", () => {
  expect(
    decide([cluster({ ...ofRelease(), finalizers: [], spec: { greeting: "t" } }), object("Topic", "t")]).steps,
  ).toEqual([["t"], ["main"]]);
});

test("an owner is deleted although what it owns refers to it", () => {
  const child = object("Pool", "p", { ...ownedBy("main"), labels: { "demo.io/cluster": "main" } });
  expect(decide([cluster(), child], { kinds: { Pool: before("Cluster") } }).steps).toEqual([["main", "p"]]);
});

test("what an owned object needs waits for its owner", () => {
  const items = [cluster(), object("Pool", "p", ownedBy("main")), object("User", "u")];
  expect(decide(items, { kinds: { Pool: before("User") } }).steps).toEqual([["main", "p"], ["u"]]);
});

test("an inferred cycle is one step, and a declared edge breaks it", () => {
  const items = [
    cluster({ spec: { topicRef: { name: "t" } } }),
    object("Topic", "t", { spec: { clusterRef: { name: "main" } } }),
    object("User", "u", { spec: { topicName: "t" } }),
  ];
  expect(decide(items).steps).toEqual([["u"], ["main", "t"]]);
  expect(decide(items, { kinds: { Cluster: before("Topic") } }).steps).toEqual([["u"], ["main"], ["t"]]);
});

test("order holds through a kind that has no objects", () => {
  expect(
    decide([cluster(), object("Topic", "t")], { kinds: { Topic: before("Pool"), Pool: before("Cluster") } }).steps,
  ).toEqual([["t"], ["main"]]);
});

test("a part without a finalizer outlasts what has one and refers to the same whole", () => {
  const refers = { spec: { clusterRef: { name: "main" } } };
  const items = [
    cluster(),
    object("Pool", "p", { ...ofRelease(), ...refers, finalizers: [] }),
    object("Topic", "t", refers),
  ];
  expect(decide(items).steps).toEqual([["t"], ["p"], ["main"]]);
});

test("being named after a kind orders only objects with a finalizer", () => {
  const kinds = { Topic: { namedAfter: [resourceOf("Cluster")] } };
  expect(decide([cluster(), object("Topic", "t")], { kinds }).steps).toEqual([["t"], ["main"]]);
  expect(decide([cluster(), object("Topic", "t", { ...ofRelease(), finalizers: [] })], { kinds }).steps).toEqual([
    ["main"],
    ["t"],
  ]);
});
