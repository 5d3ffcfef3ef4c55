import { expect, test } from "vitest";
import { applyDrain } from "../../../src/commands/drain/apply.ts";
import { releaseTarget } from "../../../src/commands/drain/target.ts";
import { planStack } from "../../../src/commands/uninstall/stack/judge.ts";
import { memberOf } from "../../../src/commands/uninstall/stack/member.ts";
import { inUninstallOrder } from "../../../src/commands/uninstall/stack/order.ts";
import { ofRelease } from "../../support/decisions.ts";
import { fakeReleaseFor } from "../../support/fake-api/release.ts";
import { asYaml, crd, identity, rule, workload } from "../../support/manifests.ts";

const object = (kind, name, spec) => ({ apiVersion: "demo.io/v1", kind, metadata: { name }, spec });
const usesMain = { clusterRef: { name: "main" } };
const charts = {
  rel: [
    workload("op", { container: { image: "demo-operator:1" } }),
    identity("op", [rule("demo.io", "topics topics/status clusters clusters/status")]),
  ],
  crds: [crd("topics.demo.io", "Topic"), crd("clusters.demo.io", "Cluster")],
  cluster: [object("Cluster", "main")],
  topics: [object("Topic", "orders", usesMain)],
  home: [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "ns" } }],
  first: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "first" } }],
  second: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "second" } }],
};

charts.whole = [...charts.rel, ...charts.crds, ...charts.cluster, ...charts.topics];

function membersOf({ client }, names, dryRun = true) {
  const target = (name) => {
    const namespace = name === "home" ? "elsewhere" : "ns";
    const stored = { name, namespace, targetNamespace: namespace, status: "deployed", firstDeployed: 0 };
    return releaseTarget({ ...stored, text: asYaml(...charts[name]), crds: "", files: [] });
  };
  return Promise.all(names.map((name) => memberOf(client, target(name), { scope: "namespace", dryRun }, false)));
}

const namesOf = (members) => members.map(({ target }) => target.release.name);
const permutations = (names) =>
  names.length < 2
    ? [names]
    : names.flatMap((one) => permutations(names.filter((it) => it !== one)).map((rest) => [one, ...rest]));

test("in whatever order they are named, what refers goes first, and a namespace's release last", async (t) => {
  const order = ["topics", "cluster", "rel", "crds", "home"];
  const members = await membersOf(await fakeReleaseFor(t), order);
  for (const given of permutations(members)) expect(namesOf(inUninstallOrder(given))).toEqual(order);
});

test("releases that nothing orders stay as they were named", async (t) => {
  for (const given of permutations(await membersOf(await fakeReleaseFor(t), ["first", "second", "rel"])))
    expect(inUninstallOrder(given)).toEqual(given);
});

async function planned(t, prepare) {
  const api = await fakeReleaseFor(t);
  api.add("Cluster", "main", { ...ofRelease("cluster"), finalizers: [] });
  prepare(api);
  // An application's drain finds its operator by the rights.
  const [[deployment], rbac] = [charts.rel, charts.rel[1].slice(1)];
  api.operator.spec = deployment.spec;
  for (const object of rbac) api.store.add(structuredClone(object));
  const members = await membersOf(api, ["crds", "rel", "cluster", "topics"]);
  const plan = await planStack(api.cluster, members, { policy: {}, backup: false }, () => {});
  expect(api.requests.filter(({ method, path }) => method !== "GET" && !path.endsWith("accessreviews"))).toEqual([]);
  const going = ({ preview }) => preview.assessment.going.map(({ item }) => item.name).sort();
  return {
    refused: plan.refused,
    drains: plan.drains.map(({ plan }) => going(plan)),
    releases: plan.releases.map(({ plan }) => going(plan.drain)),
  };
}

test("each release is judged as if those before it had gone", async (t) => {
  expect(await planned(t, ({ add }) => add("Topic", "orders", ofRelease("topics")))).toEqual({
    drains: [],
    releases: [["orders"], ["main"], [], []],
  });
});

test("an operator drains for all at once if its own objects may need an application's", async (t) => {
  const plan = await planned(t, ({ add }) => {
    add("Topic", "orders", ofRelease("topics"));
    add("Topic", "by-hand");
  });
  expect(plan).toEqual({ drains: [["by-hand", "main", "orders"]], releases: [[], [], [], []] });
});

test("an object that only claims to be of a release in the stack is not taken with it", async (t) => {
  const { refused } = await planned(t, ({ add }) => add("Topic", "forged", ofRelease("topics")));
  expect(refused.drain.preview.assessment.harms).toMatchObject([{ item: { name: "forged" }, blocks: true }]);
});

test("the plan of one release, applied as it was judged, still sees its own objects and takes every step", async (t) => {
  const api = await fakeReleaseFor(t);
  Object.assign(api.operator.metadata, ofRelease("whole"));
  api.add("Cluster", "main", ofRelease("whole"));
  api.add("Topic", "orders", ofRelease("whole")).spec = usesMain;
  const members = await membersOf(api, ["whole"], false);
  const { releases } = await planStack(api.cluster, members, { policy: {}, backup: false }, () => {});
  const reporter = { progress: () => {}, confirm: async () => {} };
  const { status } = await applyDrain(api.cluster, releases[0].plan.drain, { reporter });
  expect([status, api.deleted(), api.names()]).toEqual(["drained", ["orders", "main"], []]);
});
