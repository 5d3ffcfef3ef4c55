import { expect, test } from "vitest";
import { copyOfOperators } from "../../../src/commands/rescue/operator-copy.ts";
import { takeInventory } from "../../../src/guard/inventory.ts";
import { crd, identity, rule, workload } from "../../support/manifests.ts";

test("a rescue runs a workload, and never subscribes to an operator", () => {
  const inventory = takeInventory(
    [
      crd("things.example.com", "Thing"),
      workload("operator"),
      ...identity("operator", [rule("example.com", "things")]),
      { apiVersion: "operators.coreos.com/v1alpha1", kind: "Subscription", metadata: { name: "other" }, spec: {} },
    ],
    { releaseNamespace: "ns" },
  );
  const [deployed, subscribed] = inventory.operators;
  const site = { namespaces: ["stuck"], terminating: [], hasBystanders: false };
  expect(copyOfOperators(inventory, [deployed], site).objects.at(-1).kind).toBe("Deployment");
  expect(() => copyOfOperators(inventory, [subscribed], site)).toThrow("OLM runs the operator of Subscription other");
});
