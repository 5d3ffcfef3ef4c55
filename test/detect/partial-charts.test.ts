import { expect, test } from "vitest";
import { kindsWrittenIn } from "../../src/chart/written-kinds.ts";
import { inspectRendered } from "../../src/commands/inspect/inspect-rendered.ts";
import { findingsIn } from "../../src/commands/lint/lint.ts";
import { resourceOf } from "../../src/detect/parts/plurals.ts";
import { defaultScope, isClusterScoped, plannedKinds } from "../../src/detect/planning.ts";
import { inheritChoices } from "../../src/guard/inherited-choices.ts";
import { takeInventory } from "../../src/guard/inventory.ts";
import { asYaml, crd, identity, rule, workload } from "../support/manifests.ts";

const object = (kind, group = "demo.io", annotations = undefined) => ({
  apiVersion: `${group}/v1`,
  kind,
  metadata: { name: "main", annotations },
});
const inventoryOf = (manifests, choices = {}, written = []) =>
  takeInventory(manifests.flat(), { releaseNamespace: "ns", choices, written: () => written });
const plurals = (inventory) =>
  inventory.partial ? plannedKinds(inventory).map(({ resource, role }) => `${resource.split(".")[0]} ${role}`) : "none";

const keep = { "helm.sh/resource-policy": "keep" };
const monitor = object("ServiceMonitor", "monitoring.coreos.com");
const queues = crd("queues.demo.io", "Queue");
const spelt = (...kinds) => kinds.map((kind) => ({ kind, group: /Queue|Policy/.test(kind) ? "demo.io" : "apps" }));

test.for([
  ["custom resources", [[object("Queue"), monitor]], ["queues own", "servicemonitors own"]],
  ["kinds behind values", [[], {}, spelt("RetryPolicy")], ["retrypolicies own"]],
  ["a configured kind", [[object("Redis")], { kinds: { add: ["redis.demo.io"] } }], ["redis own"]],
  ["a kind that is excluded", [[object("Queue")], { kinds: { exclude: ["queues.demo.io"] } }], "none"],
  ["a kept object", [[object("Queue", "demo.io", keep)], {}, spelt("Queue")], "none"],
  ["an application with a ServiceMonitor", [[workload("web"), monitor], {}, spelt("Queue")], "none"],
  ["an application with a Queue", [[workload("web"), monitor, object("Queue")]], ["queues own"]],
  ["what needs its objects", [[object("Kafka", "kafka.strimzi.io")]], ["kafkas own", "kafkatopics own"]],
  ["templated CRDs", [[queues, crd("others.other.io", "Other", { annotations: keep })]], ["queues own"]],
  ["kept CRDs", [[crd("queues.demo.io", "Queue", { annotations: keep })]], "none"],
  ["CRDs in crds/", [[{ ...queues, source: "chart/crds/queues.yaml" }]], "none"],
  ["an operator that is switched off", [[queues], {}, spelt("Deployment", "RoleBinding")], "none"],
  ["an operator's roles alone", [[queues, identity("op", [rule("demo.io", "queues")])]], "none"],
  ["an operator without its roles", [[queues, workload("demo-operator")]], "none"],
  ["a guarded operator that values leave out", [[queues, object("Queue")], { hasOperator: true }], "none"],
])("to guard in a chart of %s", ([, input, expected]) => {
  expect(plurals(inventoryOf(...input))).toEqual(expected);
});

test.for([
  ["Gateway", [], "gateways", true],
  ["Prometheus", [], "prometheuses", true],
  ["Elasticsearch", [], "elasticsearches", true],
  ["Settings", [], "settings", true],
  ["AWX", ["awxs.demo.io"], "awxs", false],
  ["Index", ["indices.demo.io"], "indices", false],
  ["Queue", ["queuesubjects.demo.io", "queues.other.io"], "queues", true],
])("the plural of %s among %j is %s", ([kind, known, plural, guessed]) => {
  expect(resourceOf({ group: "demo.io", kind }, known)).toEqual({ resource: `${plural}.demo.io`, guessed });
});

test("a template spells out a kind at its top level alone", () => {
  const text = [
    '{{- if .Values.on }}\r\nkind: "Queue"\r\napiVersion: demo.io/{{ .Values.version }}',
    "spec:\n  apiVersion: other.io/v1\n  kind: Target\n---\napiVersion: demo.io/v1\nkind: {{ .kind }}",
  ].join("\n");
  const files = new Map([["templates/all.yaml", () => Buffer.from(text)]]);
  expect(kindsWrittenIn([{ files }])).toEqual([{ group: "demo.io", kind: "Queue" }]);
});

test("the order comes from the catalog, and a guard above takes over kinds and order without managing them", () => {
  const tenant = inventoryOf([object("Kafka", "kafka.strimzi.io"), object("ClusterIssuer", "cert-manager.io")]);
  const kinds = plannedKinds(tenant);
  expect(kinds.at(-1)).toMatchObject({ external: true, operators: [], before: ["kafkas.kafka.strimzi.io"] });
  expect(tenant.kinds.filter(isClusterScoped)).toMatchObject([{ resource: "clusterissuers.cert-manager.io" }]);
  expect(defaultScope(tenant)).toBe("release");

  const operator = [queues, workload("op"), identity("op", [rule("demo.io", "queues")])];
  const umbrella = inventoryOf(operator, inheritChoices({}, [{ plan: { kinds, carriers: [] } }]));
  expect(plannedKinds(umbrella)).toMatchObject([...kinds, { resource: "queues.demo.io", role: "managed" }]);
});

const withRights = (name, resources) => [workload(name), identity(name, [rule("", resources)])];
const prefixed = { resource: "services", finalizers: ["lb.io/"] };

test.for([
  ["a right on finalizers", "services services/finalizers configmaps", {}, [{ resource: "services", unnamed: true }]],
  ["the configuration", "services", { carriers: [prefixed] }, [prefixed]],
  ["no right to update alone", "services", {}],
  ["no carrier that it may not update", "configmaps", { carriers: [prefixed] }],
  ["no workload that is excluded", "services services/finalizers", { operators: { exclude: ["lb"] } }],
])("an operator without a CRD is shown by %s", ([, resources, choices, carriers]) => {
  const inventory = inventoryOf([...withRights("lb", resources), ...withRights("web", "pods")], choices);
  expect(inventory.operators.map(({ name }) => name)).toEqual(carriers ? ["lb"] : []);
  expect(inventory.partial && inventory.carriers).toEqual(carriers ?? false);
});

test("lint asks for no guard on any of them", () => {
  const text = asYaml(object("Queue"), ...withRights("lb", "services services/finalizers"));
  const inspection = inspectRendered(text, "chart", {});
  expect(inspection.inventory.operators).toHaveLength(1);
  expect(findingsIn({ ...inspection, config: {} })).toEqual([]);
});
