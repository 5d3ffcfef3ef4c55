import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { applyRemoval, planRemoval } from "../../../src/commands/rescue/remove-finalizer.ts";
import { Backup } from "../../../src/kube/backup.ts";
import { fakeCluster, longAgo } from "../../support/fake-api/doctor.ts";
import { scratch } from "../../support/tools.ts";

vi.mock("node:timers/promises", async (original) => ({ ...(await original()), setTimeout: vi.fn() }));

const finalizer = "demo.io/old";
const annotated = (namespace) => ({ "meta.helm.sh/release-name": "rel", "meta.helm.sh/release-namespace": namespace });

async function clusterWith(t, scope = "Namespaced") {
  const api = await fakeCluster(t);
  api.addCrd("things.demo.io", "Thing", { scope });
  return {
    ...api,
    add: (name, metadata) =>
      api.addObject("demo.io", "Thing", { name, finalizers: [finalizer], deletionTimestamp: longAgo, ...metadata }),
    left: () => api.store.all("Thing").map(({ metadata }) => `${metadata.name} ${metadata.finalizers}`),
    async remove(namespace, choices, onWait) {
      const removal = await planRemoval(api.client, finalizer, namespace, choices);
      return applyRemoval(api, removal, new Backup(join(scratch(), "saved.yaml")), onWait);
    },
  };
}

function runOperator(api, readySince) {
  api.addOperator("op", "demo.io");
  const status = { conditions: [{ type: "Ready", status: "True", lastTransitionTime: readySince }] };
  api.store.add({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "p", namespace: "ns", labels: { app: "op" } },
    status,
  });
}

test("-n takes the cluster-scoped objects of that namespace's releases, and no other Namespace", async (t) => {
  const api = await clusterWith(t, "Cluster");
  api.add("ours", { annotations: annotated("ns") });
  api.add("theirs", { annotations: annotated("other") });
  api.add("by-hand", { labels: { "app.kubernetes.io/instance": "rel" } });
  for (const name of ["ns", "other"])
    api.addNamespace(name, { deletionTimestamp: longAgo, finalizers: [finalizer] }, []);
  expect(await api.remove("ns")).toBe(2);
  expect(api.left()).toEqual([`by-hand ${finalizer}`, `theirs ${finalizer}`]);
  expect(api.store.all("Namespace").map(({ metadata }) => metadata.name)).toEqual(["other"]);
});

test("the refusal names --retired with the user's choices, for no more namespaces than it takes", async (t) => {
  const api = await clusterWith(t);
  runOperator(api, longAgo);
  api.add("a", { namespace: "app" });
  const { exitCode, remedy } = await api.remove(undefined, { dryRun: true, backup: "my file" }).catch((error) => error);
  expect([exitCode, ...remedy.split("\n").map((line) => line.replace(/^.*?: /, ""))]).toEqual([
    2,
    "helm finalizer-guard doctor -n app",
    `helm finalizer-guard rescue --remove-finalizer ${finalizer} --retired -n app --dry-run --backup 'my file'`,
    "kubectl scale --replicas=0 deployment op -n ns --dry-run=server",
  ]);
});

test("--retired takes only that finalizer, and only off what is being deleted", async (t) => {
  const api = await clusterWith(t);
  runOperator(api, longAgo);
  api.add("both", { namespace: "app", finalizers: ["demo.io/cleanup", finalizer] });
  api.add("living", { namespace: "app", deletionTimestamp: undefined });
  const onWait = vi.fn();
  await api.remove("app", { retired: true }, onWait);
  expect([api.left(), onWait.mock.calls]).toEqual([["both demo.io/cleanup", `living ${finalizer}`], []]);
});

test.for(["the deletion", "the operator's pod"])(
  "--retired lets the operator act first if %s is new",
  async (young, t) => {
    const api = await clusterWith(t);
    const timeOf = (what) => (what === young ? new Date().toISOString() : longAgo);
    runOperator(api, timeOf("the operator's pod"));
    const object = api.add("a", { namespace: "app", deletionTimestamp: timeOf("the deletion") });
    sleep.mockImplementationOnce(async () => api.store.amend(object, { finalizers: [] }));
    expect(await api.remove("app", { retired: true }, () => {})).toBe(0);
    expect(api.requests.filter(({ method }) => method !== "GET")).toEqual([]);
  },
);
