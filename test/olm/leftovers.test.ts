import { expect, test } from "vitest";
import { leftoverOf } from "../../src/diagnose/leftovers.ts";
import { goesWithCsv, olmLeftoverOf } from "../../src/olm/leftovers.ts";

const kind = { resource: "clusterrolebindings.rbac.authorization.k8s.io", kind: "ClusterRoleBinding" };
const bindingOf = (csv) => ({
  metadata: {
    name: "b",
    creationTimestamp: "2026-02-01",
    labels: { "olm.owner": csv, "olm.owner.kind": "ClusterServiceVersion", "olm.owner.namespace": "ns" },
  },
  subjects: [{ kind: "ServiceAccount", name: "op", namespace: "ns" }],
});

test("only what OLM made for the removed CSV goes without --prune", () => {
  const installation = { planned: { namespace: "ns", package: "ours" }, versions: [{ metadata: { name: "ours.v1" } }] };
  expect(goesWithCsv(olmLeftoverOf({ kind, object: bindingOf("ours.v1") }, [installation], [], []))).toBe(true);

  const anothers = leftoverOf(kind, bindingOf("other.v1"), {
    accounts: ["ns/op"],
    services: [],
    since: 0,
  });
  expect([anothers.doubt, goesWithCsv(anothers)]).toEqual([undefined, false]);
});
