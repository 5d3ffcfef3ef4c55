import { expect, test } from "vitest";
import { remediesFor } from "../../src/drain/remedies.ts";
import { decide, object, ofRelease, older, ownedBy } from "../support/decisions.ts";

const strand = { type: "allow-stranding" };
const deleteIt = { type: "delete-objects", items: [{ name: "x" }] };

test.for([
  ["outside the scope", { namespace: "other" }, {}, [deleteIt, { type: "widen-scope", includeOlder: false }, strand]],
  ["older", older, {}, [deleteIt, { type: "widen-scope", includeOlder: true }, strand]],
  ["another release's", ofRelease("other"), {}, [{ type: "remove-deployer", owner: { name: "other" } }, strand]],
  [
    "kept, its CRD going",
    { annotations: { "helm.sh/resource-policy": "keep" } },
    { crds: { Topic: "goes" } },
    [deleteIt],
  ],
  // Its owner's name is part of its reason's sentence.
  ["a release's that is named like a reason", ofRelease("it is older"), {}, [{ type: "remove-deployer" }, strand]],
])("the ways past a blocker that is %s", ([, metadata, setting, remedies]) => {
  const { assessment } = decide([object("Topic", "x", metadata)], setting);
  expect(remediesFor({ status: "blocked", assessment })).toMatchObject(remedies);
});

const widenings = (items, policy) =>
  remediesFor({ status: "blocked", assessment: decide(items, { policy }).assessment }).filter(
    ({ type }) => type === "widen-scope",
  );

test.for([
  ["near", [{}], { scope: "namespace", includeOlder: false }],
  ["near and older", [older], { scope: "namespace", includeOlder: true }],
  ["near and far", [{}, { namespace: "other" }], { scope: "cluster", includeOlder: false }],
  ["far and older", [{ namespace: "other", ...older }], { scope: "cluster", includeOlder: true }],
  ["near, beside another release's", [{}, ofRelease("other")], undefined],
])("the scope that is offered for what is %s is the narrowest that works", ([, metadata, widening]) => {
  const items = metadata.map((one, index) => object("Topic", `t${index}`, one));
  expect(widenings(items, { scope: "release" })).toEqual(widening ? [{ type: "widen-scope", ...widening }] : []);
});

test("deletes by hand name owners, and what refers comes first", () => {
  const items = [
    object("Cluster", "main"),
    object("Pool", "made", ownedBy("main")),
    object("Topic", "orders", { spec: { clusterRef: { name: "main" } } }),
  ];
  const [remedy] = remediesFor({
    status: "blocked",
    assessment: decide(items, { policy: { scope: "release" } }).assessment,
  });
  expect(remedy.items.map(({ name }) => name)).toEqual(["orders", "main"]);
});
