import { describe, expect, test } from "vitest";
import { inspectRendered } from "../../src/commands/inspect/inspect-rendered.ts";
import { crdsIn } from "../../src/detect/kinds/crds.ts";
import { dataSignIn } from "../../src/detect/scope/data-signs.ts";
import { describeDefaultScope } from "../../src/detect/scope/messages.ts";
import { takeInventory } from "../../src/guard/inventory.ts";
import { installedOperator } from "../../src/olm/installed-operator.ts";
import { asYaml, crd, identity, rule, workload } from "../support/manifests.ts";

const reconciles = rule("acme.io", "widgets widgets/status");
const widgets = (spec = { size: {} }, kind = "Widget") => crd("widgets.acme.io", kind, { spec });
const withSchema = (openAPIV3Schema) =>
  crd("widgets.acme.io", "Widget", { versions: [{ name: "v1", schema: { openAPIV3Schema } }] });
const open = withSchema({ "x-kubernetes-preserve-unknown-fields": true });
const inventoryOf = (objects, config = {}, options = {}) =>
  inspectRendered(asYaml(...objects), "test", config, options).inventory;

/** A plain operator, but for what is given. */
function chart({ definition = widgets(), rules = [], container, pod, annotations, more = [] } = {}) {
  const operator = workload("acme-operator", { container });
  Object.assign(operator.spec.template.spec, pod);
  return [definition, operator, identity("acme-operator", [reconciles, ...rules], { annotations }), ...more];
}

const may = (...words) => ({ rules: [rule(...words)] });
const fields = (spec) => ({ definition: widgets(spec) });
const status = (properties) => ({ definition: withSchema({ properties: { status: { properties } } }) });
const env = (...variables) => ({ container: { env: variables } });
const flags = (...args) => ({ container: { args } });
const volume = (source) => ({ pod: { volumes: [{ name: "v", ...source }] } });
const storage = (kind) => ({ more: [{ apiVersion: "storage.k8s.io/v1", kind, metadata: { name: "x" } }] });
const boundTo = (name) => ({ more: [{ ...identity("acme-operator", [])[2], roleRef: { kind: "ClusterRole", name } }] });
const beside = (...rules) => ({ more: [workload("api"), identity("api", rules)] });
const configured = (data) => ({
  container: { envFrom: [{ configMapRef: { name: "c" } }] },
  more: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "c" }, data }],
});
const named = (secret) => ({ rules: [{ ...rule("", "secrets", "get"), resourceNames: [secret] }] });
const claims = rule("", "persistentvolumeclaims", "delete");

// Each row has the sign, a chart that shows it, and a near miss that does not.
const signs = {
  "a CSIDriver": ["storage-driver", storage("CSIDriver"), storage("CSINode")],
  "a sidecar": ["storage-driver", { container: { image: "x/csi-provisioner:5" } }, { container: { image: "x/csi:5" } }],
  volumes: ["rights", may("", "persistentvolumes", "delete"), may("", "persistentvolumes", "get update")],
  claims: ["rights", may("", "persistentvolumeclaims", "deletecollection"), may("", "configmaps", "*")],
  namespaces: ["rights", may("", "namespaces", "create"), may("", "namespaces", "list patch")],
  snapshots: ["rights", may("snapshot.storage.k8s.io", "*", "delete"), may("snapshot.storage.k8s.io", "*", "list")],
  "a wildcard": ["rights", may("apps", "*", "*"), may("apps", "deployments", "*")],
  "a wildcard group": ["rights", may("*", "statefulsets", "create"), may("*", "*/scale", "*")],
  "another's databases": ["rights", may("b.io", "sqldatabases", "create"), may("b.io", "routes", "create")],
  "a second workload": ["rights", beside(rule("acme.io", "widgets", "create"), claims), beside(claims)],
  exec: ["power", may("", "pods/exec", "create"), may("", "pods/log", "get")],
  impersonation: ["power", may("", "serviceaccounts", "impersonate"), may("", "serviceaccounts", "create")],
  escalation: [
    "power",
    may("rbac.authorization.k8s.io", "clusterroles", "escalate"),
    may("rbac.authorization.k8s.io", "clusterroles", "create"),
  ],
  secrets: ["power", may("", "secrets", "get"), named("webhook-tls")],
  "a deletion policy": ["field", fields({ deletionProtected: {} }), fields({ protected: {} })],
  retention: ["field", fields({ keepLast: {} }), fields({ keepAlive: {} })],
  choices: ["field", fields({ mode: { enum: ["Retain"] } }), fields({ mode: { enum: ["Fast"] } })],
  "a description": [
    "field",
    fields({ force: { description: "If set, the files are also permanently deleted." } }),
    fields({ force: { description: "If set, it starts at once." } }),
  ],
  credentials: ["field", fields({ apiKeyRef: {} }), fields({ imagePullSecrets: {}, serviceAccountName: {} })],
  "a nested endpoint": [
    "field",
    fields({ targets: { items: { additionalProperties: { properties: { baseURL: {} } } } } }),
    fields({ containers: { items: { properties: { host: {} } } }, security: {} }),
  ],
  "an outside id": ["field", status({ monitorID: {} }), status({ url: {}, valid: {} })],
  "a cloud identity": [
    "setting",
    { annotations: { "eks.amazonaws.com/role-arn": "x" } },
    { annotations: { "example.com/team": "x" } },
  ],
  "a cloud's variable": ["setting", env({ name: "AWS_REGION" }), env({ name: "KUBERNETES_CLUSTER_DOMAIN" })],
  "a variable from a Secret": [
    "setting",
    env({ name: "X", valueFrom: { secretKeyRef: { name: "s" } } }),
    env({ name: "HOST_IP", valueFrom: { fieldRef: {} } }),
  ],
  "a whole Secret": ["setting", { container: { envFrom: [{ secretRef: { name: "s" } }] } }, configured({ A: "b" })],
  "a ConfigMap": ["setting", configured({ DB_HOST: "db" }), configured({ HTTPS_PROXY: "https://proxy.example" })],
  "a flag": ["setting", flags("--api-token=x"), flags("--metrics-bind-address=:8080", "--leader-elect")],
  "a URL": ["setting", flags("-s", "nats://nats:4222"), flags("--upstream=http://127.0.0.1:8080/")],
  "a mounted Secret": [
    "setting",
    volume({ secret: { secretName: "cloud" } }),
    volume({ secret: { secretName: "webhook-server-cert" } }),
  ],
  "a kind's name": [
    "kind-name",
    { definition: widgets(undefined, "DNSRecord") },
    { definition: widgets(undefined, "ClusterWidget") },
  ],
  "a node's folder": ["host-access", volume({ hostPath: { path: "/dev" } }), volume({ emptyDir: {} })],
  privilege: [
    "host-access",
    { container: { securityContext: { privileged: true } } },
    { container: { securityContext: { privileged: false } } },
  ],
  records: ["records", may("acme.io", "widgets", "create"), may("acme.io", "widgets", "delete")],
  "no CRD": ["no-crd", { definition: [] }, {}],
  "one CRD too few": ["no-crd", may("acme.io", "gears gears/status"), may("other.io", "gears")],
  "no schema": ["no-schema", { definition: withSchema(undefined) }, { definition: open }],
  "an open schema and Jobs": [
    "open-schema",
    { definition: open, ...may("batch", "jobs", "create") },
    may("batch", "jobs", "create"),
  ],
  "an open schema and a Secret": ["open-schema", { definition: open, ...named("login") }, named("login")],
  "a role from elsewhere": ["unknown-role", boundTo("edit"), boundTo("system:auth-delegator")],
};

test.for(Object.entries(signs))("%s", ([, [type, showing, nearMiss]]) => {
  const inventory = inventoryOf(chart(showing));
  expect(inventory.holdsData?.type).toBe(type);
  expect(describeDefaultScope(inventory)).toMatch(/^(?!.*undefined).*\(.+\), so the default scope is "release"/);
  expect(inventoryOf(chart(nearMiss)).holdsData).toBeUndefined();
});

test("a flag's value is never shown", () => {
  expect(JSON.stringify(inventoryOf(chart(flags("--password=hunter2"))).holdsData)).not.toContain("hunter2");
});

test("an excluded kind is never deleted, so its fields do not count", () => {
  const more = [crd("gears.acme.io", "Gear", { spec: { password: {} } })];
  const objects = chart({ ...may("acme.io", "gears"), more });
  expect(inventoryOf(objects).holdsData?.type).toBe("field");
  expect(inventoryOf(objects, { kinds: { exclude: ["gears.acme.io"] } }).holdsData).toBeUndefined();
});

describe("the catalog", () => {
  const kiali = [
    crd("kialis.kiali.io", "Kiali", { spec: { auth: {} } }),
    workload("kiali-operator"),
    identity("kiali-operator", [rule("kiali.io", "*", "*"), claims]),
  ];

  test("vouches for an operator", () => {
    expect(describeDefaultScope(inventoryOf(kiali))).toMatch(/Kiali: .*"namespace"/);
    expect(inventoryOf(kiali, {}, { catalog: false }).holdsData?.type).toBe("rights");
  });

  test("but not for the operator beside it", () => {
    expect(inventoryOf([...kiali, ...chart()]).holdsData).toBeUndefined();
    expect(inventoryOf([...kiali, ...chart({ rules: [claims] })]).holdsData?.operator).toBe("acme-operator");
  });

  test("nor for a kind that it does not name", () => {
    expect(inventoryOf([...kiali, crd("archives.kiali.io", "Archive")]).holdsData?.type).toBe("rights");
  });
});

describe("an operator that OLM installs", () => {
  const subscription = { apiVersion: "operators.coreos.com/v1alpha1", kind: "Subscription", metadata: { name: "x" } };
  const signWith = ({ rules = [], container, config, live = [widgets()], owned = [{ name: "widgets.acme.io" }] }) => {
    const inventory = takeInventory([subscription], {
      releaseNamespace: "ns",
      choices: { kinds: { add: owned.map(({ name }) => name) } },
      live: crdsIn(live),
    });
    const deployments = [{ name: "op", spec: workload("op", { container }).spec }];
    const install = { spec: { deployments, clusterPermissions: [{ rules: [reconciles, ...rules] }] } };
    const installation = {
      planned: inventory.operators[0],
      subscription: { ...subscription, spec: { config } },
      versions: [{ spec: { install, customresourcedefinitions: { owned } } }],
    };
    return dataSignIn(inventory, [installedOperator(installation)])?.type;
  };

  test("cannot be seen from its chart", () => {
    expect(inventoryOf([subscription], { kinds: { add: ["kialis.kiali.io"] } }).holdsData?.type).toBe("package");
  });

  test.for([
    [undefined, {}],
    ["rights", { rules: [claims] }],
    ["field", { live: [widgets({ endpoint: {} })] }],
    ["setting", env({ name: "API_TOKEN" })],
    ["setting", { config: { envFrom: [{ secretRef: { name: "s" } }] } }],
    ["no-crd", { live: [] }],
    ["package", { owned: [] }],
  ])("is judged by what the cluster shows: %s", ([type, shown]) => {
    expect(signWith(shown)).toBe(type);
  });
});
