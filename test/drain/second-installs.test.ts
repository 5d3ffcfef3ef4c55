import { expect, test } from "vitest";
import { drain } from "../../src/drain/drain.ts";
import { ofRelease, planOf, recordOf } from "../support/decisions.ts";
import { fakeReleaseFor } from "../support/fake-api/release.ts";
import { refusal } from "../support/fake-api/store.ts";
import { identity, rule, workload } from "../support/manifests.ts";

const reconciles = [rule("demo.io", "topics topics/status")];
const everything = [rule("*", "*", "*")];
const inTheFuture = new Date(Date.now() + 3_600_000).toISOString();

function install(api, name, rules, { metadata, container, ...more } = {}) {
  for (const object of [...identity(name, rules, more), workload(name, { container })]) {
    const namespace = object.kind.startsWith("Cluster") ? undefined : "ns";
    api.store.add({ ...object, metadata: { name, namespace, ...ofRelease(name), ...metadata } });
  }
}

async function outcomeWith(t, prepare, { fault, ...plan } = {}) {
  const api = await fakeReleaseFor(t, fault);
  api.store.update({ ...api.operator, spec: workload("op").spec });
  for (const object of identity("op", reconciles)) api.store.add(object);
  api.add("Topic", "shared");
  prepare(api);
  const { status } = await drain(api.client, planOf(plan), { deadline: Date.now() + 5000 });
  return `${status}, ${api.deleted().length > 0 ? "deleted" : "spared"}`;
}

const other = { container: { image: "fork:1" } };

test.for([
  ["nothing", () => {}, "drained, deleted"],
  ["the same program, not ready", (api) => install(api, "b", reconciles), "drained, spared"],
  ["another program with the same rights", (api) => install(api, "b", reconciles, other), "drained, spared"],
  [
    "the same program with no rights on the kind",
    (api) => install(api, "b", [rule("other.io", "topics")]),
    "drained, deleted",
  ],
  ["a viewer", (api) => install(api, "b", [rule("demo.io", "topics", "list watch")], other), "drained, deleted"],
  ["a deployer that may do anything", (api) => install(api, "b", everything, other), "drained, deleted"],
  ["the same program that may do anything", (api) => install(api, "b", everything), "drained, spared"],
  [
    "a console that writes no status",
    (api) => install(api, "b", [rule("demo.io", "topics")], other),
    "blocked, spared",
  ],
  [
    "an install that a client is removing",
    (api) =>
      install(api, "b", reconciles, { metadata: ofRelease("b", { "finalizer-guard/leaving-until": inTheFuture }) }),
    "blocked, spared",
  ],
  [
    "an install whose removal was given up long ago",
    (api) =>
      install(api, "b", reconciles, { metadata: ofRelease("b", { "finalizer-guard/leaving-until": "2020-01-01" }) }),
    "drained, spared",
  ],
])("beside %s", async ([, prepare, outcome], t) => {
  expect(await outcomeWith(t, prepare)).toBe(outcome);
});

test.for([
  [{}, "ns", "blocked, spared"],
  [{}, "elsewhere", "blocked, spared"],
  [{ failed: 1 }, "ns", "drained, spared"],
])("beside an install whose guard's Job has the status %o, released in %s", async ([status, home, outcome], t) => {
  const metadata = {
    name: "job",
    namespace: "ns",
    labels: { "app.kubernetes.io/name": "finalizer-guard" },
    annotations: { "finalizer-guard/release": "b" },
  };
  const prepare = (api) => {
    install(api, "b", reconciles, { metadata: ofRelease("b", { "meta.helm.sh/release-namespace": home }) });
    api.store.add({ apiVersion: "batch/v1", kind: "Job", metadata, status });
  };
  expect(await outcomeWith(t, prepare)).toBe(outcome);
});

test("a workload whose role goes with the release is no second install", async (t) => {
  const record = recordOf({ deleted: ["rbac.authorization.k8s.io/ClusterRole/ns/b"] });
  expect(
    await outcomeWith(t, (api) => install(api, "b", reconciles, { metadata: { annotations: {} } }), { record }),
  ).toBe("drained, deleted");
});

test("where roles cannot be read, the same program spares an object and is not trusted with it", async (t) => {
  const fault = ({ path }) => {
    if (path.includes("/clusterrole")) throw refusal(403, "forbidden");
  };
  expect(await outcomeWith(t, (api) => install(api, "b", reconciles), { fault })).toBe("blocked, spared");
});

test.for([
  ["helm", "drained, spared"],
  ["templates", "blocked, spared"],
])("a workload of the release that the record from %s lacks", async ([source, outcome], t) => {
  const prepare = (api) => install(api, "b", reconciles, { metadata: ofRelease() });
  expect(await outcomeWith(t, prepare, { operators: [], record: recordOf({ source }) })).toBe(outcome);
});
