import { expect, test } from "vitest";
import { inspectRendered } from "../../src/commands/inspect/inspect-rendered.ts";
import { catalog } from "../../src/detect/catalog.ts";
import { edgesOfChains, laterKinds } from "../../src/detect/order/kind-order.ts";
import { cycleIn } from "../../src/model/order/order.ts";
import { asYaml, crd, identity, rule, workload } from "../support/manifests.ts";

const widgets = crd("widgets.acme.io", "Widget");
const reconciles = rule("acme.io", "widgets widgets/status");
const inventoryOf = (objects, config = {}) => inspectRendered(asYaml(...objects), "test", config).inventory;
const operatorsOf = (...objects) =>
  inventoryOf(objects).operators.map(({ kind, name, watch }) => `${kind}/${name} ${watch}`);
const rolesOf = (objects, config) =>
  Object.fromEntries(
    inventoryOf(objects, config).kinds.map(({ resource, role, unsure }) => [resource, role + (unsure ? "?" : "")]),
  );

test("rules are followed through aggregation and lists, to a DaemonSet too", () => {
  const part = { ...identity("part", [reconciles])[1], metadata: { name: "part", labels: { add: "yes" } } };
  const items = [
    workload("op", { kind: "DaemonSet" }),
    ...identity("op", null, { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { add: "yes" } }] } }),
    part,
  ];
  expect(operatorsOf(widgets, { apiVersion: "v1", kind: "List", items })).toEqual(["DaemonSet/op cluster"]);
});

test("a ClusterRole bound by a RoleBinding, or a watch setting, confines an operator", () => {
  expect(operatorsOf(widgets, workload("op"), identity("op", [reconciles], { binding: "RoleBinding" }))).toEqual([
    "Deployment/op namespace",
  ]);
  expect(
    operatorsOf(
      widgets,
      workload("op", { container: { args: ["--watch-namespace=a"] } }),
      identity("op", [reconciles]),
    ),
  ).toEqual(["Deployment/op namespace"]);
});

test("helpers that share the account, read the kinds or may do anything are no operators", () => {
  const others = [
    ...["acme-webhook", "acme-sync"].map((name) => workload(name, { account: "op" })),
    [workload("reader"), ...identity("reader", [rule("acme.io", "widgets", "list watch")])],
    [workload("backup"), ...identity("backup", [rule("*", "*", "*")])],
  ];
  expect(
    operatorsOf(widgets, workload("acme-controller", { account: "op" }), identity("op", [reconciles]), ...others),
  ).toEqual(["Deployment/acme-controller cluster"]);
});

test("write access or a wildcard is never ownership", () => {
  const rules = [
    reconciles,
    rule("networking.istio.io", "*", "*"),
    rule("gateway.networking.k8s.io", "gateways gateways/status gateways/finalizers"),
    rule("other.io", "things things/status", "*"),
  ];
  expect(
    rolesOf([widgets, crd("gateways.gateway.networking.k8s.io", "Gateway"), workload("op"), identity("op", rules)]),
  ).toEqual({
    "widgets.acme.io": "managed",
    "*.networking.istio.io": "foreign",
    "gateways.gateway.networking.k8s.io": "foreign?",
    "things.other.io": "foreign",
  });
});

test("a bundled CRD that only a wildcard reaches is unsure", () => {
  expect(
    rolesOf([widgets, crd("things.other.io", "Thing"), workload("acme"), identity("acme", [rule("*", "*", "*")])]),
  ).toEqual({ "widgets.acme.io": "managed", "things.other.io": "foreign?" });
});

test("in a shared group a kind without a CRD is unsure, until the configuration settles it", () => {
  const objects = [
    widgets,
    workload("op"),
    identity("op", [reconciles, rule("acme.io", "flows"), rule("acme.io", "gears gears/status")]),
  ];
  expect(rolesOf(objects)).toMatchObject({ "flows.acme.io": "foreign?", "gears.acme.io": "managed?" });
  expect(rolesOf(objects, { kinds: { add: ["gears.acme.io"], exclude: ["flows.acme.io"] } })).toMatchObject({
    "flows.acme.io": "foreign",
    "gears.acme.io": "managed",
  });
});

test("kinds whose CRDs come at run time are found by the project's name", () => {
  expect(
    rolesOf([
      workload("acme-operator"),
      identity("acme-operator", [reconciles, rule("pkg.acme.io", "*", "*"), rule("other.io", "things")]),
    ]),
  ).toEqual({
    "widgets.acme.io": "managed",
    "*.pkg.acme.io": "managed?",
    "things.other.io": "foreign",
  });
  expect(
    operatorsOf(workload("acme-report"), identity("acme-report", [rule("acme.io", "widgets", "list watch")])),
  ).toEqual([]);
});

test("a Subscription stands in for its operator", () => {
  const olm = (kind, spec) => ({ apiVersion: "operators.coreos.com/v1", kind, metadata: { name: "x" }, spec });
  expect(operatorsOf(olm("Subscription"), olm("OperatorGroup", { targetNamespaces: ["a"] }))).toEqual([
    "Subscription/x namespace",
  ]);
});

test("order comes from clear references in schemas, and the configuration beats them", () => {
  const pointer = { type: "object", properties: { name: {} } };
  const kinds = [
    crd("stores.acme.io", "Store", { spec: { seed: { properties: { widgetRef: pointer } } } }),
    crd("widgets.acme.io", "Widget", { spec: { storeRef: pointer, gear: { type: "string" }, secretRef: pointer } }),
    crd("gears.acme.io", "Gear"),
    crd("appsecrets.acme.io", "AppSecret"),
  ];
  const order = (config) =>
    Object.fromEntries(
      [...laterKinds(inventoryOf([...kinds, workload("op"), identity("op", [rule("acme.io", "*")])], config))].filter(
        ([, later]) => later.length > 0,
      ),
    );
  expect(order({})).toEqual({ "widgets.acme.io": ["stores.acme.io"] });
  expect(order({ order: [["stores.acme.io", "widgets.acme.io"]] })).toEqual({ "stores.acme.io": ["widgets.acme.io"] });
});

test("the catalog is valid, and its order has no circle", () => {
  expect(
    cycleIn(
      edgesOfChains(
        catalog().flatMap(({ order = [] }) => order),
        0,
      ),
    ),
  ).toEqual([]);
});
