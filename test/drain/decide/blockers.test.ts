import { expect, test } from "vitest";
import { decide, keyOf, object, ofRelease, older, operator, ours, ownedBy, recordOf } from "../../support/decisions.ts";

const keep = { annotations: { "helm.sh/resource-policy": "keep" } };
const inCluster = { labels: { "demo.io/cluster": "main" } };
const elsewhere = { namespace: "other" };
const warn = { policy: { onStrand: "warn" } };
const x = keyOf("Topic", "x");

test.for([
  ["not ours, with a finalizer", elsewhere, {}, "stranded"],
  ["the same, with onStrand warn", elsewhere, warn, "stranded (warning)"],
  ["not ours, without a finalizer", { ...elsewhere, finalizers: [] }, {}, undefined],
  ["that the operator does not watch", elsewhere, { operators: [{ ...operator, reach: ["ns"] }] }, undefined],
  ["that a second install serves", ofRelease("other"), { peers: [operator] }, undefined],
  ["that a second install does not watch", elsewhere, { peers: [{ ...operator, reach: ["far"] }] }, "stranded"],
  [
    "the release's, which no operator watches",
    ofRelease(),
    { operators: [{ ...operator, reach: ["far"] }] },
    "stranded",
  ],
  ["older, and controlled by what the release owns", { ...older, ...ownedBy("main") }, {}, undefined],
  ["older", older, {}, "stranded"],
  ["older, in the hook", older, { policy: { olderOnlyWarns: true } }, "stranded (warning)"],
  [
    "older, in the hook, its CRD going",
    older,
    { policy: { olderOnlyWarns: true }, crds: { Topic: "goes" } },
    "destroyed",
  ],
  ["kept", keep, {}, undefined],
  ["kept, its CRD going", keep, { ...warn, crds: { Topic: "goes" } }, "destroyed"],
  ["kept, its CRD perhaps going", keep, { crds: { Topic: "maybe" } }, "destroyed"],
  ["kept, its namespace going", keep, { namespaces: { ns: "goes" } }, "destroyed"],
  ["kept, its owner going", { ...keep, ...ownedBy("main") }, {}, "destroyed"],
  [
    "kept, with a second owner that stays",
    { ...keep, ownerReferences: [{ uid: "main" }, { uid: "stays" }] },
    {},
    undefined,
  ],
  [
    "another release's, its only owner going",
    { ...ofRelease("other"), ...ownedBy("main", false), finalizers: [] },
    {},
    "destroyed",
  ],
  ["kept, referring to what goes", { ...keep, ...inCluster }, {}, "destroyed"],
  ["kept, referring to what goes, without a finalizer", { ...keep, ...inCluster, finalizers: [] }, {}, undefined],
  ["in another namespace, referring to what goes", { ...elsewhere, ...inCluster }, warn, "destroyed"],
  ["older than what it refers to", { ...older, ...inCluster }, warn, "stranded (warning)"],
  [
    "the release's, deployed with keep",
    ofRelease("rel", keep.annotations),
    { record: recordOf({ kept: [x] }) },
    undefined,
  ],
  ["the release's, kept by hand", ofRelease("rel", keep.annotations), {}, "destroyed"],
  ["kept by hand, and no longer in the record", ofRelease("rel", keep.annotations), { record: recordOf() }, undefined],
  [
    "in the record, and taken over",
    { ...ofRelease("other"), finalizers: [] },
    { record: recordOf({ deleted: [x] }) },
    "destroyed",
  ],
  ["left to a second install that goes too", {}, { peers: [{ ...operator, doubt: "leaving" }] }, "stranded"],
  ["left to what may be no operator", {}, { peers: [{ ...operator, doubt: "unproven" }] }, "stranded"],
  [
    "of a second install that goes too",
    ofRelease("other"),
    { peers: [{ ...operator, deployedBy: { ...ours, name: "other" }, doubt: "leaving" }] },
    undefined,
  ],
  [
    "the release's, of an excluded kind",
    ofRelease(),
    { kinds: { Topic: { role: "excluded" } }, crds: { Topic: "goes" } },
    "stranded (warning)",
  ],
])("an object %s", ([, metadata, setting, harm]) => {
  expect(decide([object("Cluster", "main", ofRelease()), object("Topic", "x", metadata)], setting).harms.x).toBe(harm);
});

test("a name means the neighbour of that name, not ours", () => {
  const theirs = [
    object("Cluster", "main", { ...elsewhere, uid: "theirs", finalizers: [] }),
    object("Topic", "x", { ...elsewhere, ...inCluster }),
  ];
  expect(decide([object("Cluster", "main", ofRelease()), ...theirs], warn).harms).toEqual({ x: "stranded (warning)" });
});

test("a user's Ingress with the operator's finalizer is stranded", () => {
  expect(decide([object("Ingress", "web")]).harms).toEqual({ web: "stranded" });
});
