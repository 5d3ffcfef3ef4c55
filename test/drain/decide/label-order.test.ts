import { describe, expect, test } from "vitest";
import { decide, object, ofRelease, resourceOf } from "../../support/decisions.ts";

const kindsInSteps = (items, plan) => {
  const kinds = new Map(items.map((item) => [item.name, item.kind]));
  return decide(items, plan).steps.map((step) => step.map((name) => kinds.get(name)));
};

describe.each(["topics", "demo.io/topic", "instance", "cluster"])(
  "a Cluster's label %s equals a Topic's name",
  (key) => {
    const labels = { [key]: "shop" };
    const cluster = (more) => object("Cluster", "main", { ...ofRelease(), labels, ...more });

    test.for([
      ["a selector", { instanceSelector: { matchLabels: labels } }],
      ["a selector with no noun", { selector: labels }],
      ["an expression", { selector: { matchExpressions: [{ key, operator: "Exists" }] } }],
      ["a reference", { backendRef: { name: "main" } }],
      ["a reference that says the kind", { clusterName: "main" }],
    ])("%s outweighs it", ([, spec]) => {
      for (const more of [{}, { finalizers: [] }])
        expect(kindsInSteps([cluster(more), object("Topic", "shop", { spec })])).toEqual([["Topic"], ["Cluster"]]);
    });

    test("the schema outweighs it", () => {
      const kinds = { Topic: { refersTo: [resourceOf("Cluster")] } };
      expect(kindsInSteps([cluster(), object("Topic", "shop")], { kinds })).toEqual([["Topic"], ["Cluster"]]);
    });

    test("with nothing against it, it orders", () => {
      expect(kindsInSteps([cluster(), object("Topic", "shop")])).toEqual([["Cluster"], ["Topic"]]);
    });
  },
);

test("a label for the parent outweighs the parent's selector for pods, and a string that fits", () => {
  const labels = { "demo.io/cluster": "main" };
  const parent = object("Pool", "main", { spec: { selector: labels, greeting: "shop" } });
  expect(kindsInSteps([parent, object("Topic", "shop", { labels })])).toEqual([["Topic"], ["Pool"]]);
});

test("a label with no prefix does not put an object without a finalizer first", () => {
  const cluster = object("Cluster", "main", { ...ofRelease(), finalizers: [], labels: { topics: "shop" } });
  expect(kindsInSteps([cluster, object("Topic", "shop")])).toEqual([["Topic"], ["Cluster"]]);
});
