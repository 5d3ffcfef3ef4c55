import { expect, test } from "vitest";
import { inspectRendered } from "../../../src/commands/inspect/inspect-rendered.ts";
import { findingsIn } from "../../../src/commands/lint/lint.ts";
import { compare } from "../../../src/commands/lint/previous.ts";
import { asYaml, crd, identity, rule, workload } from "../../support/manifests.ts";

const kept = { annotations: { "helm.sh/resource-policy": "keep" } };
const routes = crd("routes.acme.io", "Route", kept);
const reads = rule("acme.io", "routes", "get list watch");
const updates = rule("acme.io", "routes", "update");
const router = (rules = [], more = {}) => [routes, workload("router"), ...identity("router", [reads, ...rules], more)];
const inspect = (objects, config = {}) => inspectRendered(asYaml(...objects), "test", config);
const lint = (objects, config = {}, more = {}) =>
  findingsIn({ ...inspect(objects, config), config, ...more }).map(({ rule, object }) => `${rule} ${object}`);
const note = "read-only-operator Deployment/router";
const error = "unguarded-operator Deployment/router";

test.for([
  ["only read", [], note],
  ["write the status", [rule("acme.io", "routes/status", "update patch")], note],
  ["write any status", [rule("*", "*/status", "*")], note],
  ["write the subresource for finalizers", [rule("acme.io", "routes/finalizers", "update")], note],
  ["create and delete", [rule("acme.io", "routes", "create delete deletecollection")], note],
  ["read everything", [rule("*", "*", "get list watch")], note],
  ["elect a leader", [rule("", "configmaps", "get list create update"), rule("coordination.k8s.io", "leases")], note],
  ["make pods", [rule("apps", "deployments", "list create update")], note],
  ["make another project's objects", [rule("mesh.io", "links", "list create update")], note],
  ["update", [updates], error],
  ["patch", [rule("acme.io", "routes", "patch")], error],
  ["update one object", [{ ...updates, resourceNames: ["default"] }], error],
  ["use any verb", [rule("acme.io", "routes", "*")], error],
  ["update any kind of the group", [rule("acme.io", "*", "update")], error],
  ["patch anything", [rule("*", "*", "patch")], error],
  ["mark Services", [rule("", "services services/finalizers", "list create update")], error],
  ["mark Ingresses", [rule("networking.k8s.io", "ingresses")], error],
  ["mark GatewayClasses", [rule("gateway.networking.k8s.io", "gatewayclasses")], error],
  ["bind a role to a pod of its own", [rule("rbac.authorization.k8s.io", "clusterroles", "bind")], error],
  ["impersonate", [rule("", "serviceaccounts", "impersonate")], error],
])("an operator that may %s", ([, rules, expected]) => {
  expect(lint(router(rules))).toEqual([expected]);
});

const boundTo = (name) => {
  const [, , binding] = identity("router", []);
  return { ...binding, metadata: { name: "more" }, roleRef: { kind: "ClusterRole", name } };
};
const job = { ...workload("migrate"), apiVersion: "batch/v1", kind: "Job" };
const webhook = {
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "MutatingWebhookConfiguration",
  metadata: { name: "defaults" },
  webhooks: [{ name: "a.acme.io", rules: [{ apiGroups: ["acme.io"], resources: ["routes"], operations: ["*"] }] }],
};

test.for([
  ["the role view", [boundTo("view")], note],
  ["the role system:auth-delegator", [boundTo("system:auth-delegator")], note],
  ["a role for users that nothing is bound to", [identity("editor", [updates])[1]], note],
  ["a Job that updates the objects once", [job, identity("migrate", [updates])], note],
  ["a mutating webhook, which could take no finalizer off", [webhook], note],
  ["the role edit", [boundTo("edit")], error],
  ["a role that the chart does not hold", [boundTo("platform")], error],
  ["a helper that may update", [workload("router-worker"), identity("router-worker", [updates])], error],
  ["an account for the pods that it makes", [identity("operand", [reads, updates])], error],
])("a read-only operator with %s", ([, more, expected]) => {
  expect(lint([...router(), ...more])).toEqual([expected]);
});

test("a role that other charts can add to leaves a doubt", () => {
  const aggregationRule = { clusterRoleSelectors: [{ matchLabels: { add: "yes" } }] };
  expect(lint(router([], { aggregationRule }))).toEqual([error]);
});

test("a carrier from the configuration counts if the operator may update it", () => {
  const config = { carriers: [{ resource: "secrets", finalizers: ["acme.io/"] }] };
  expect([lint(router([rule("", "secrets")]), config), lint(router(), config)]).toEqual([[error], [note]]);
});

test("a wildcard's kinds may be any that a rule of the group names", () => {
  const rules = [rule("acme.io", "*", "list watch"), rule("acme.io", "gears/status", "update")];
  const chart = (more) => [workload("acme-operator"), identity("acme-operator", [...rules, ...more])];
  const first = (more) => lint(chart(more))[0].split(" ")[0];
  expect([first([]), first([rule("acme.io", "gears", "patch")])]).toEqual(["read-only-operator", "unguarded-operator"]);
});

test("of several operators, only those that may update are errors", () => {
  const other = [crd("gears.acme.io", "Gear", kept), workload("op"), identity("op", [rule("acme.io", "gears")])];
  expect(lint([...router(), ...other])).toEqual(["unguarded-operator Deployment/op", note]);
});

test("one that only writes the status does not hide the operator that updates the same kind", () => {
  const reporter = router([rule("acme.io", "routes/status", "update")]);
  expect(lint([...reporter, workload("op"), identity("op", [reads, updates])])).toEqual([
    "unguarded-operator Deployment/op",
    note,
  ]);
});

test("no namespace guard is asked for, and an upgrade may drop the operator with its objects", () => {
  const route = { apiVersion: "acme.io/v1", kind: "Route", metadata: { name: "r" } };
  const rulesWith = (rules) => {
    const before = [...router(rules, { role: "Role" }), route];
    const comparisons = [compare(inspect(before).inventory, inspect([routes]).manifests)];
    return [...lint(before), ...lint([routes], {}, { comparisons })].map((finding) => finding.split(" ")[0]);
  };
  expect(rulesWith([])).toEqual(["read-only-operator"]);
  expect(rulesWith([updates])).toEqual([
    "unguarded-operator",
    "namespace-unguarded",
    "upgrade-drops-operator",
    "upgrade-strands-resource",
  ]);
});
