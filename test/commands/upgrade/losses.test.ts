import { expect, test } from "vitest";
import { inspectRendered } from "../../../src/commands/inspect/inspect-rendered.ts";
import { compare } from "../../../src/commands/lint/previous.ts";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { asYaml, crd, identity, rule, workload } from "../../support/manifests.ts";

const widgets = (annotations) => crd("widgets.acme.io", "Widget", { annotations });
const policy = (value) => ({ "helm.sh/resource-policy": value });
const rights = (name = "op", verbs = undefined, options = undefined) =>
  identity(name, [rule("acme.io", "widgets widgets/status", verbs)], options);
const op = (name = "op", options = {}) => workload(name, { container: { name: "manager" }, ...options });
const watching = (value) => op("op", { container: { name: "manager", env: [{ name: "WATCH_NAMESPACE", value }] } });
const webhook = workload("op-webhook", { account: "op" });
const annotated = (object, annotations) => ({ ...object, metadata: { ...object.metadata, annotations } });
const rollout = (object) => ({ ...object, apiVersion: "argoproj.io/v1alpha1", kind: "Rollout" });
const app = rollout(workload("op-app", { account: "op" }));
const usual = [widgets(), op(), rights()];

test.for([
  ["nothing changes", usual, usual, []],
  ["the CRD is dropped", usual, [op(), rights()], ["crd absent"]],
  ["the CRD becomes a hook", usual, [widgets({ "helm.sh/hook": "pre-install" }), op(), rights()], ["crd hook"]],
  ["the CRD gets a keep policy", usual, [widgets(policy("keep")), op(), rights()], []],
  ["a kept CRD is dropped", [widgets(policy("keep")), op(), rights()], [op(), rights()], []],
  ["only keep spares it at an upgrade", [widgets(policy("retain")), op(), rights()], [op(), rights()], ["crd absent"]],
  [
    "the CRD gets a namespace",
    usual,
    [{ ...widgets(), metadata: { name: "widgets.acme.io", namespace: "x" } }, op(), rights()],
    [],
  ],
  ["the operator goes", usual, [widgets(), rights()], ["operator"]],
  ["its webhook stays, with the same account", [...usual, webhook], [widgets(), webhook, rights()], ["operator"]],
  ["it is renamed, with its account", usual, [widgets(), op("new"), rights("new")], []],
  ["it becomes a StatefulSet", usual, [widgets(), op("op", { kind: "StatefulSet" }), rights()], []],
  ["it becomes a Rollout", usual, [widgets(), rollout(op()), rights()], []],
  ["a Rollout beside it stays, with the same account", [...usual, app], [widgets(), app, rights()], ["operator"]],
  ["it gets a keep policy", usual, [widgets(), annotated(op(), policy("keep")), rights()], []],
  ["it is scaled to zero", usual, [widgets(), { ...op(), spec: { ...op().spec, replicas: 0 } }, rights()], []],
  ["its roles go", usual, [widgets(), op(), rights()[0]], ["rights"]],
  ["its account goes", usual, [widgets(), op(), rights().slice(1)], ["rights"]],
  ["it may only read", usual, [widgets(), op(), rights("op", "get list watch")], ["rights"]],
  [
    "it is bound to a role from elsewhere",
    usual,
    [widgets(), op(), rights()[0], { ...rights()[2], roleRef: { kind: "ClusterRole", name: "theirs" } }],
    [],
  ],
  ["its ClusterRole becomes a Role", usual, [widgets(), op(), rights("op", undefined, { role: "Role" })], ["reach"]],
  [
    "it watches fewer namespaces",
    [widgets(), watching("a,b"), rights()],
    [widgets(), watching("a"), rights()],
    ["reach"],
  ],
  ["it watches more", [widgets(), watching("a"), rights()], usual, []],
])("%s", ([, before, after, expected]) => {
  const { inventory } = inspectRendered(asYaml(...before), "test", {});
  const { crds, service } = compare(inventory, parseManifests(asYaml(...after)));
  expect([...crds.map(({ now }) => `crd ${now}`), ...service.map(({ lost }) => lost)]).toEqual(expected);
});

test("of controllers that share their rights, the one that is named after a group serves it", () => {
  const groups = ["source", "helm"];
  const shared = [
    ...groups.map((name) => crd(`things.${name}.acme.io`, "Thing")),
    identity(
      "op",
      groups.map((name) => rule(`${name}.acme.io`, "things things/status")),
    ),
  ];
  const [source, helm] = groups.map((name) => op(`${name}-controller`, { account: "op" }));
  const { inventory } = inspectRendered(asYaml(...shared, source, helm), "test", {});
  const { service } = compare(inventory, parseManifests(asYaml(...shared, source)));
  expect(service.map(({ resource }) => resource)).toEqual(["things.helm.acme.io"]);
});
