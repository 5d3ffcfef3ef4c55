import { describe, expect, test } from "vitest";
import { edgesOf, kind } from "../../support/kind-order.ts";

const text = (description?: string) => ({ type: "string", description });
const object = (properties: object, description?: string) => ({ type: "object", properties, description });
const pointer = (more = {}, description?: string) => object({ name: text(), ...more }, description);
const listOf = (items: object) => ({ type: "array", items });
const selector = object({ matchLabels: { type: "object" } });
/** Makes a CRD one that was built with descriptions. */
const documented = { note: text("Free text.") };

/** The kinds that a Widget with these fields goes before. */
const targets = (spec: object, others: string[], options = {}) =>
  edgesOf(kind("Widget", spec, options), ...others.map((name) => kind(name))).map((edge) =>
    edge.replace("Widget > ", ""),
  );

describe("a field's name", () => {
  test.for([
    ["storeRef", pointer(), "Store"],
    ["storeRefs", listOf(pointer()), "Store"],
    ["storesRef", listOf(text()), "Store"],
    ["storeIdRef", pointer(), "Store"],
    ["storeSelector", selector, "Store"],
    ["defaultStoreRef", pointer(), "Store"],
    ["storeRef", pointer(), "BlobStore"],
    ["mariadbRef", pointer(), "MariaDB"],
    ["policies", listOf(pointer()), "Policy"],
    ["brokerRef", pointer(), "BrokerCluster"],
    ["store", pointer({ namespace: text(), port: { type: "integer" } }), "Store"],
    ["imageRef", pointer(), "Image"],
  ])("%s refers to a kind", ([field, schema, target]) => {
    expect(targets({ [field]: schema }, [target, "Other"])).toEqual([target]);
  });

  test.for([
    ["restoreRef", pointer(), "Store"],
    ["templateRef", pointer(), "MailTemplate"],
    ["tlsConfigRef", pointer(), "Config"],
    ["tokenRef", pointer({ key: text() }), "Token"],
    ["secretRef", pointer(), "AppSecret"],
    ["nodeSelector", selector, "Node"],
    ["users", listOf(pointer({ password: text() })), "User"],
    ["username", text("The name of the user."), "User"],
    ["excludedStores", listOf(pointer()), "Store"],
    ["store", { ...text("The name of the store."), enum: ["disk", "memory"] }, "Store"],
  ])("%s does not", ([field, schema, target]) => {
    expect(targets({ [field]: schema }, [target])).toEqual([]);
  });

  test("of several kinds, it means the one that shares the rest of its name", () => {
    const views = [kind("LogView"), kind("LogSearchView")];
    expect(edgesOf(kind("LogAlert", { viewRef: pointer() }), ...views)).toEqual(["LogAlert > LogView"]);
  });

  test("a cluster may go by its short name, and no other kind", () => {
    const widget = kind("Widget", { xdbRef: pointer() });
    expect(edgesOf(widget, kind("ExtraDBCluster", {}, { shortNames: ["xdb"] }))).toEqual(["Widget > ExtraDBCluster"]);
    expect(edgesOf(widget, kind("ExtraDBReport", {}, { shortNames: ["xdb"] }))).toEqual([]);
  });

  test("a parent is the kind that the referring one is named after", () => {
    const spec = { instanceSelector: selector };
    const family = [kind("Mail"), kind("MailRelay"), kind("Other"), kind("Another")];
    expect(edgesOf(kind("MailRelayRule", spec), ...family)).toEqual(["MailRelayRule > MailRelay"]);
    expect(edgesOf(kind("Rule", spec), ...family)).toEqual([]);
  });

  test("it reaches the project's other groups, and no other project", () => {
    const widget = kind("Widget", { storeRef: pointer() });
    expect(edgesOf(widget, kind("Store", {}, { group: "data.acme.io" }))).toEqual(["Widget > Store"]);
    expect(edgesOf(widget, kind("Store", {}, { group: "other.io" }))).toEqual([]);
  });
});

describe("a bare string", () => {
  test.for([
    ["it is required", { store: text() }, { required: ["store"] }, "Store"],
    ["it is described as a name", { store: text("The name of the store.") }, {}, "Store"],
    ["it names a parent", { clusterName: text() }, {}, "MailCluster"],
    ["it is spelt like a kind of several words", { blobStore: text() }, {}, "BlobStore"],
    ["its description spells out the kind", { sink: text("The name of a BlobStore.") }, {}, "BlobStore"],
  ])("is a reference if %s", ([, spec, options, target]) => {
    expect(targets({ ...spec, ...documented }, [target], options)).toEqual([target]);
  });

  test.for([
    ["is optional", { storeName: text() }, {}, "Store"],
    ["is only the end of a kind's name", { store: text() }, { required: ["store"] }, "BlobStore"],
    ["is one of Kubernetes' words", { volume: text() }, { required: ["volume"] }, "Volume"],
    ["lists instances", { offlineInstances: listOf(text()) }, {}, "Instance"],
    ["describes a product", { topic: text("The name of the Kafka topic.") }, {}, "Kafka"],
    ["is the object's own name", { name: text("The name of the BlobStore.") }, {}, "BlobStore"],
  ])("is none if it %s", ([, spec, options, target]) => {
    expect(targets({ ...spec, ...documented }, [target], options)).toEqual([]);
  });

  test("an optional one counts in a kind that is named after the other", () => {
    const others = [kind("BlobStore"), kind("Other")];
    expect(edgesOf(kind("BlobStoreQuota", { store: text(), ...documented }), ...others)).toEqual([
      "BlobStoreQuota > BlobStore",
    ]);
    expect(edgesOf(kind("BlobQuota", { store: text(), ...documented }), ...others)).toEqual([]);
  });

  test("in a CRD without descriptions, being called a name is enough", () => {
    expect(targets({ storeName: text() }, ["Store"])).toEqual(["Store"]);
    expect(targets({ store: text() }, ["Store"])).toEqual([]);
  });

  test("Crossplane's forProvider counts as the top of the spec", () => {
    const inner = { ...object({ store: text() }), required: ["store"] };
    expect(targets({ forProvider: inner }, ["Store"])).toEqual(["Store"]);
    expect(targets({ tuning: inner }, ["Store"])).toEqual([]);
  });
});

describe("a reference's parts", () => {
  const kinds = ["Bucket", "Store", "Source"];

  test("the choices of its kind beat its name", () => {
    expect(targets({ sourceRef: pointer({ kind: { enum: ["Bucket", "Store"] } }) }, kinds)).toEqual([
      "Bucket",
      "Store",
    ]);
    expect(targets({ sourceRef: pointer({ kind: { enum: ["ConfigMap"] } }) }, kinds)).toEqual([]);
  });

  test("the default or the description of its kind counts, and an example does not", () => {
    const withKind = (field: object) => targets({ fromRef: pointer({ kind: field }) }, kinds);
    expect(withKind({ default: "Store" })).toEqual(["Store"]);
    expect(withKind(text("Either Bucket or Store."))).toEqual(["Bucket", "Store"]);
    expect(withKind(text("Source of any kind, for example Bucket."))).toEqual([]);
  });

  test("its group can rule the project out", () => {
    const inGroup = (group: string) => targets({ storeRef: pointer({ apiGroup: { enum: [group] } }) }, kinds);
    expect([inGroup("acme.io"), inGroup("other.io")]).toEqual([["Store"], []]);
  });

  test("its description may name the kinds", () => {
    expect(targets({ fromRef: pointer({}, "A reference to a Bucket or Store.") }, kinds)).toEqual(["Bucket", "Store"]);
    expect(targets({ fromRef: pointer({}, "Works like a Bucket.") }, kinds)).toEqual([]);
  });

  test("with a kind to choose, or a global name, it also means the cluster-scoped twin", () => {
    const twins = [kind("Signer"), kind("ClusterSigner", {}, { scope: "Cluster" })];
    const both = ["Widget > ClusterSigner", "Widget > Signer"];
    expect(edgesOf(kind("Widget", { signerRef: pointer({ kind: text() }) }), ...twins)).toEqual(both);
    expect(edgesOf(kind("Widget", { globalSignerRefs: listOf(text()) }), ...twins)).toEqual(both);
    expect(edgesOf(kind("Widget", { signerRef: pointer() }), ...twins)).toEqual(["Widget > Signer"]);
  });
});

test("a column shows the parent that a label names, but not one that the status names", () => {
  const rule = (name: string, jsonPath: string) =>
    edgesOf(kind("MailRule", {}, { columns: [{ name, jsonPath }] }), kind("MailCluster"), kind("Other"));
  expect(rule("Cluster", ".metadata.labels.acme\\.io/cluster")).toEqual(["MailRule > MailCluster"]);
  expect(rule("Cluster", ".status.cluster")).toEqual([]);
  expect(rule("MailCluster", ".metadata.labels.acme\\.io/maker")).toEqual([]);
});

describe("a template", () => {
  const fields = { size: text(), zone: text(), flavor: text(), expiry: text() };

  test.for(["workerSpec", "workerTemplate", "workerMetadata"])("%s puts the maker first", (field) => {
    expect(edgesOf(kind("Fleet", { [field]: object(fields) }), kind("Worker"))).toEqual(["Fleet > Worker"]);
  });

  test("one that holds another kind's spec is known by its fields", () => {
    const template = object({ spec: object(fields) });
    expect(edgesOf(kind("Fleet", { template }), kind("Worker", fields))).toEqual(["Fleet > Worker"]);
    expect(edgesOf(kind("Fleet", { template }), kind("Worker", { ...fields, a: text(), b: text() }))).toEqual([]);
  });

  test("a blueprint makes nothing, and a template for a Job is Kubernetes' own", () => {
    expect(edgesOf(kind("FleetTemplate", { workerSpec: object(fields) }), kind("Worker"))).toEqual([]);
    expect(edgesOf(kind("MailRun", { jobTemplate: object(fields) }), kind("MailJob"))).toEqual([]);
  });

  test("what a pool makes may point back at it", () => {
    const worker = kind("Worker", { buildPoolRef: pointer() }, { required: ["buildPoolRef"] });
    expect(edgesOf(kind("BuildPool", { workerSpec: object(fields) }), worker)).toEqual(["BuildPool > Worker"]);
    expect(edgesOf(kind("BuildPool"), worker)).toEqual(["Worker > BuildPool"]);
  });

  test("with another maker, a reference back wins, and a bare string is level", () => {
    const cluster = kind("Cluster", { proxySpec: object(fields) });
    expect(edgesOf(cluster, kind("Proxy", { clusterRef: pointer() }))).toEqual(["Proxy > Cluster"]);
    expect(edgesOf(cluster, kind("Proxy", { clusterName: text() }))).toEqual([]);
  });
});

describe("what must not reverse an order", () => {
  test("a server's selector of its rules", () => {
    const spec = { ruleSelector: selector };
    expect(edgesOf(kind("Server", { ...spec, replicas: { type: "integer" } }), kind("Rule"))).toEqual([]);
    expect(edgesOf(kind("Report", spec), kind("Rule"))).toEqual(["Report > Rule"]);
    expect(edgesOf(kind("Route", spec), kind("RouteRule"), kind("Other"))).toEqual([]);
  });

  test("a parent's list of children that refer to it", () => {
    const team = kind("Team", { playerRefs: listOf(pointer()) });
    expect(edgesOf(team, kind("Player", { teamRef: pointer() }))).toEqual(["Player > Team"]);
    expect(edgesOf(team, kind("Player"))).toEqual(["Team > Player"]);
  });

  test("an optional reference against a required one, while two optional ones are level", () => {
    const store = kind("Store", { proxyRef: pointer() });
    expect(edgesOf(store, kind("Proxy", { storeRef: pointer() }, { required: ["storeRef"] }))).toEqual([
      "Proxy > Store",
    ]);
    expect(edgesOf(store, kind("Proxy", { storeRef: pointer() }))).toEqual([]);
  });

  test("a nested reference against a kind's name", () => {
    const audit = object({ topicRef: pointer() });
    expect(edgesOf(kind("Mail", { audit }), kind("MailTopic"))).toEqual([]);
    expect(edgesOf(kind("Mail"), kind("MailTopic"))).toEqual(["MailTopic > Mail"]);
  });

  test("the backup that a service was filled from", () => {
    expect(edgesOf(kind("Store", { backupRef: pointer() }), kind("Backup"))).toEqual([]);
    expect(edgesOf(kind("Restore", { backupRef: pointer() }), kind("Backup"))).toEqual(["Restore > Backup"]);
  });

  test("an address's reference to its claim", () => {
    const address = kind("Address", { addressClaimRef: pointer() }, { required: ["addressClaimRef"] });
    expect(edgesOf(address, kind("AddressClaim"))).toEqual(["AddressClaim > Address"]);
  });

  test("a status, and a pod's spec under any name", () => {
    const reference = { storeRef: pointer() };
    expect(targets({}, ["Store"], { status: reference })).toEqual([]);
    expect(targets({ runner: object({ ...reference, containers: listOf(object({})) }) }, ["Store"])).toEqual([]);
    expect(targets({ runner: object(reference) }, ["Store"])).toEqual(["Store"]);
  });
});

test("a schema of the wrong shape is no error", () => {
  const odd = {
    a: null,
    bRef: 7,
    cSpec: { properties: null },
    dRef: { properties: { name: null, kind: { enum: 3 } } },
  };
  const options = { required: "a", columns: [null, {}], shortNames: 5 };
  expect(edgesOf(kind("OddCluster", odd, options), kind("Store"))).toEqual([]);
});
