import { expect, test } from "vitest";
import { bystander, decide, keyOf, object, ofRelease, ownedBy, recordOf } from "../../support/decisions.ts";

const keep = { annotations: { "helm.sh/resource-policy": "keep" } };
const held = { finalizers: ["service.kubernetes.io/load-balancer-cleanup"] };
const plainly = (...uids) => ({ ownerReferences: uids.map((uid) => ({ uid })) });
const main = object("Cluster", "main", ofRelease());
const withMain = (items, setting) => decide([main, ...items], setting);

test.for([
  ["kept", { ...keep, ...ownedBy("main") }, "keep", "destroyed"],
  ["kept, by a plain reference", { ...keep, ...plainly("main") }, "keep", "destroyed"],
  ["another release's", { ...ofRelease("other"), ...ownedBy("main") }, "not-ours", "destroyed"],
  [
    "of a release that the operator made for its owner",
    { ...held, ...ofRelease("main"), ...ownedBy("main", true, { name: "main" }) },
    "await",
  ],
  ["held by Kubernetes' own finalizer", { ...held, ...plainly("main") }, "await"],
  ["kept, with a second owner that stays", { ...keep, ...plainly("main", "elsewhere") }],
  ["held, with a second owner that stays", { ...held, ...plainly("main", "elsewhere") }],
])("a dependent of another kind that is %s", ([, metadata, verdict, harm]) => {
  const { verdicts, harms } = withMain([bystander("Service", "x", metadata)]);
  expect([verdicts.x, harms.x]).toEqual([verdict, harm]);
});

test("a kept object is found through any number of owners of any kind", () => {
  const chain = [bystander("Deployment", "a", ownedBy("main")), bystander("Pod", "b", ownedBy("a"))];
  const claim = bystander("PersistentVolumeClaim", "x", { ...keep, ...plainly("b") });
  expect(withMain([...chain, claim]).harms).toEqual({ x: "destroyed" });
});

test("so is one whose owner Helm deletes", () => {
  const claim = bystander("PersistentVolumeClaim", "x", {
    ...keep,
    ...ownedBy("db", true, { apiVersion: "apps/v1", kind: "Deployment", name: "db" }),
  });
  expect(decide([claim], { record: recordOf({ deleted: [keyOf("Deployment", "db")] }) }).harms).toEqual({
    x: "destroyed",
  });
  expect(decide([claim], { record: recordOf({ kept: [keyOf("Deployment", "db")] }) }).harms).toEqual({});
});

test("a plain owner reference ties an object to an owner that stays", () => {
  const items = [
    object("Cluster", "kept", keep),
    object("Topic", "part", plainly("kept")),
    object("Topic", "shared", plainly("kept", "main")),
  ];
  expect(withMain(items).verdicts).toMatchObject({ part: "keep", shared: "keep" });
});

test("another's finalizer on a dependent is no reason to delete an owner that would stay", () => {
  const items = [
    object("Cluster", "door", { finalizers: [] }),
    bystander("Service", "x", { ...held, ...ownedBy("door") }),
  ];
  expect(decide(items).verdicts).toEqual({ door: "leave" });
  expect(decide(items, { crds: { Cluster: "goes" } }).verdicts).toEqual({ door: "delete", x: "await" });
});

test("an owned CRD takes its objects along, and so must be readable", () => {
  const definition = bystander("CustomResourceDefinition", "buckets.demo.io", {
    namespace: undefined,
    ...ownedBy("main"),
  });
  expect(withMain([definition]).verdicts["buckets.demo.io"]).toBe("await");
  expect(withMain([definition, bystander("Bucket", "x", { namespace: "team" })]).harms).toEqual({ x: "destroyed" });
  expect(withMain([definition], { unseen: ["buckets.demo.io"] }).harms).toEqual({ "buckets.demo.io": "destroyed" });
});

test("an owned namespace takes what is kept in it", () => {
  const namespace = bystander("Namespace", "team", { namespace: undefined, ...ownedBy("main") });
  expect(withMain([namespace, bystander("ConfigMap", "x", { ...keep, namespace: "team" })]).harms).toEqual({
    x: "destroyed",
  });
});

test("with --cascade=orphan what an object owns stays, also once it has lost that owner", () => {
  const policy = { orphan: true };
  const items = [
    object("Topic", "part", ownedBy("main")),
    bystander("PersistentVolumeClaim", "x", { ...keep, ...ownedBy("main") }),
  ];
  expect(withMain(items, { policy })).toMatchObject({ verdicts: { main: "delete", part: "keep" }, harms: {} });
  expect(withMain(items, { policy }).harms).toEqual({});
  expect(decide([object("Topic", "part")], { policy, orphaned: new Set(["part"]) }).verdicts).toEqual({ part: "keep" });
});

test("the release's carriers go after the operator's kinds, and what the operator runs on goes last", () => {
  const own = ["ServiceAccount", "Ingress", "Topic"].map((kind) => object(kind, kind, ofRelease()));
  const idle = object("Pool", "Pool", { ...ofRelease(), finalizers: [] });
  expect(decide([...own, idle]).steps).toEqual([["Topic"], ["Ingress"], ["Pool"], ["ServiceAccount"]]);
});
