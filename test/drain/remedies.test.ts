import { expect, test } from "vitest";
import { remediesFor } from "../../src/drain/remedies.ts";
import { decide, object, ofRelease, older } from "../support/decisions.ts";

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
