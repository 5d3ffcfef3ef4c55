import { expect, test } from "vitest";
import { terminatingNamespaces } from "../../../src/commands/doctor/causes/cluster-causes.ts";
import { merged } from "../../../src/commands/doctor/diagnosis.ts";
import { guardName, policyName } from "../../../src/guard/names.ts";
import { liftCommand } from "../../../src/guard/namespace-guard/policy-parts.ts";

const guard = guardName("rel", "ns/rel/chart");

function diagnosed(policy, message) {
  const error = `pods "p" is forbidden: ValidatingAdmissionPolicy '${policy}' with binding '${policy}' denied request: ${message}`;
  const namespace = {
    kind: "Namespace",
    metadata: { name: "ns", deletionTimestamp: "2026-01-01" },
    status: { conditions: [{ message: `Failed to delete all resource types, 2 remaining: ${error}, ${error}` }] },
  };
  return merged(terminatingNamespaces({ namespaces: [namespace], now: Date.parse("2026-01-02") }, () => false));
}

test.for([
  "Topic a.b still has the finalizer demo.io/x. To lift this guard: kubectl",
  "Topic a.b still has the finalizer demo.io/x",
])("the namespace guard is known by its policy's name, whatever it says: %s", (message) => {
  expect(diagnosed(policyName(guard, "topics.demo.io"), message)).toMatchObject([
    {
      cause: { type: "namespace-guard" },
      evidence: [{ message: "Topic a.b still has the finalizer demo.io/x" }],
      repair: [{ type: "lift-guard", guard }],
    },
  ]);
});

test("someone else's policy is not taken for the guard, whatever it says", () => {
  expect(diagnosed("theirs", `No. To lift this guard: ${liftCommand}${guard}`)).toMatchObject([
    { cause: { type: "unknown" } },
  ]);
});
