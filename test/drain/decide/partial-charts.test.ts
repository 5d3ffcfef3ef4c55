import { expect, test } from "vitest";
import { unnamedFinalizers } from "../../../src/drain/decide/partial/unnamed-finalizers.ts";
import { decide, keyOf, object, ofRelease, older, operator, recordOf } from "../../support/decisions.ts";

const external = { role: "own", external: true, operators: [] };
const withoutOperator = (items, more) =>
  decide(items, {
    operators: [],
    since: operator.created,
    kinds: { Topic: external, Cluster: external },
    ...more,
  });
const refersTo = (name) => ({ spec: { clusterRef: { name } } });

test.for(["release", "namespace", "cluster"])("under the scope %s only the release's own go, in order", (scope) => {
  const { steps, harms } = withoutOperator(
    [
      object("Cluster", "main", ofRelease()),
      object("Topic", "own", { ...ofRelease(), ...refersTo("main") }),
      object("Topic", "unrelated"),
      object("Topic", "needy", refersTo("main")),
    ],
    { policy: { scope, purge: true, includeOlder: true } },
  );
  expect({ steps, harms }).toEqual({ steps: [["own"], ["main"]], harms: { needy: "destroyed" } });
});

test("what a hook made stays, unless its CRD goes", () => {
  const items = [object("Topic", "seed", { annotations: { "helm.sh/hook": "post-install" } })];
  const record = recordOf({ hook: [keyOf("Topic", "seed")] });
  expect(withoutOperator(items, { record }).assessment.judgements[0].reason).toEqual({ type: "external-kind" });
  expect(withoutOperator(items, { record, crds: { Topic: "goes" } }).verdicts).toEqual({ seed: "delete" });
});

test("an own object that a borrowed account may not delete blocks, since it would go out of order", () => {
  const { harms } = withoutOperator([object("Topic", "own", ofRelease())], { rights: { list: {}, delete: {} } });
  expect(harms).toEqual({ own: "stranded" });
});

const kept = { annotations: { "helm.sh/resource-policy": "keep" } };

test.for([
  ["made by hand", {}, "release", "goes", "blocks"],
  ["without a finalizer", { finalizers: [] }, "release", "goes", "blocks"],
  ["made by hand", {}, "namespace", "goes", "blocks"],
  ["made by hand", {}, "cluster", "goes", "delete"],
  ["made by hand", {}, "cluster", "maybe", "blocks"],
  ["without a finalizer", { finalizers: [] }, "cluster", "goes", "leave"],
  ["that is kept", kept, "cluster", "goes", "blocks"],
  ["that is older", older, "cluster", "goes", "blocks"],
  ["of another release", ofRelease("other"), "cluster", "goes", "blocks"],
])("an object %s (%j) under the scope %s, whose CRD's fate is %s: %s", ([, metadata, scope, fate, expected]) => {
  const { verdicts, harms } = withoutOperator([object("Topic", "x", metadata)], {
    policy: { scope },
    crds: { Topic: fate },
  });
  expect(harms.x === "destroyed" ? "blocks" : verdicts.x).toBe(expected);
});

test("the operator of an external kind is no second install for a carrier", () => {
  const peers = [{ ...operator, serves: { resource: "topics.demo.io", everywhere: true } }];
  expect(withoutOperator([object("Service", "x")], { operators: [operator], peers }).harms).toEqual({ x: "stranded" });
});

const stranger = { finalizer: "acme.io/x", writer: "manager" };

test.for([
  ["named after its image", [{ finalizer: "porter.net/release", writer: "kubectl-edit" }], ["porter.net/release"]],
  ["written by its program", [{ ...stranger, writer: "porter" }], ["acme.io/x"]],
  ["that nothing explains", [stranger], ["acme.io/x"]],
  ["beside one that is known by name", [stranger, { finalizer: "porter.net/a" }], ["porter.net/a"]],
  ["beside a configured prefix", [stranger], [], ["lb.io/"]],
  ["written by hand", [{ ...stranger, writer: "kubectl-patch" }], []],
  ["on the release's own carrier", [{ ...stranger, writer: "helm", own: true }], ["acme.io/x"]],
  ["of a project with an API group", [{ finalizer: "service.k8s.aws/resources", own: true }], []],
])("of an operator without an API group, a finalizer %s", ([, sightings, expected, prefixes = []]) => {
  const evidence = { programs: ["service-operator manager=porter"], prefixes, apiGroups: ["elbv2.k8s.aws"] };
  expect(unnamedFinalizers(sightings, evidence)).toEqual(expected);
});
