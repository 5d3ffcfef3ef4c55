import { describe, expect, test } from "vitest";
import { keyOf, ofRelease, recordOf } from "../support/decisions.ts";
import { olmV1 } from "../support/extensions.ts";
import { installExtension, topics } from "../support/fake-api/extension.ts";
import { fakeHook } from "../support/hook.ts";

const elsewhere = { namespace: "team" };

async function hookOf(t, given = {}, plan = {}) {
  const { name = "ext", namespace = "olm-op" } = given;
  const hook = await fakeHook(t, {
    operators: [{ id: "op", kind: "ClusterExtension", name, namespace }],
    record: recordOf({ source: "templates", deleted: [keyOf("Topic", "own"), `${olmV1}/ClusterExtension/ns/${name}`] }),
    related: [
      ...["pods", "deployments.apps", "customresourcedefinitions.apiextensions.k8s.io"],
      ...["clusterextensions", "clusterobjectsets"].map((plural) => `${plural}.${olmV1}`),
    ],
    ...plan,
  });
  installExtension(hook, given);
  return hook;
}

describe.each([
  ["the Helm applier", {}],
  ["an object set that took over from Helm", { setKind: "ClusterObjectSet", migrated: true }],
])("with %s", (_, given) => {
  test("the hook drains what goes with the CRD, and deletes nothing of OLM's", async (t) => {
    const { add, run, deleted } = await hookOf(t, given);
    add("Topic", "by-hand", elsewhere);
    expect([(await run()).exitCode, deleted().sort()]).toEqual([0, ["by-hand", "own"]]);
  });

  test("it refuses for another release's object", async (t) => {
    const { add, run, deleted } = await hookOf(t, given);
    add("Topic", "theirs", { ...elsewhere, ...ofRelease("other"), finalizers: [] });
    const { exitCode, log } = await run();
    expect([exitCode, log, deleted()]).toEqual([2, expect.stringMatching(/theirs.* would be destroyed/), []]);
  });
});

test("under Argo CD the operator is the application's, so its CRD goes", async (t) => {
  const annotations = { "argocd.argoproj.io/tracking-id": `app:${olmV1}/ClusterExtension:ns/ext` };
  const { add, run, deleted } = await hookOf(t, { live: { annotations } }, { hook: { argocd: true } });
  add("Topic", "kept", { ...elsewhere, annotations: { "helm.sh/resource-policy": "keep" } });
  expect([(await run()).log, deleted()]).toEqual([expect.stringMatching(/kept.* would be destroyed/), []]);
});

test("a kept extension takes nothing, although OLM's inner release is named as ours", async (t) => {
  const record = recordOf({ source: "templates", deleted: [keyOf("Topic", "own")] });
  const { add, run, deleted } = await hookOf(t, { name: "rel", namespace: "ns" }, { operators: [], record });
  add("Topic", "by-hand", elsewhere);
  expect([(await run()).exitCode, deleted()]).toEqual([0, ["own"]]);
});

test("it refuses if the extension has a kind that the guard lacks", async (t) => {
  const { run, deleted, store, addCrd } = await hookOf(t);
  const { labels, ownerReferences } = store.all().find(({ metadata }) => metadata.name === topics).metadata;
  store.amend(addCrd("queues.demo.io", "Queue"), { labels, ownerReferences });
  const { exitCode, log } = await run();
  expect([exitCode, log, deleted()]).toEqual([
    1,
    expect.stringContaining("the guard does not cover queues.demo.io"),
    [],
  ]);
});

const partly = [
  ["only Roles", { visible: ["ns"] }],
  ["a borrowed account", { hook: { borrowed: true } }],
  ["no right on the extension", { may: ({ resource }) => resource !== "clusterextensions" }],
];

test.for(partly)("with %s it refuses, and names the client", async ([, plan], t) => {
  const { run, deleted } = await hookOf(t, {}, plan);
  const { exitCode, log } = await run();
  expect([exitCode, deleted()]).toEqual([1, []]);
  expect(log).toContain("may not see all that goes with ClusterExtension ext");
  expect(log).toContain("helm finalizer-guard uninstall rel -n ns");
});

test.for(partly)("with %s it lets the client's uninstall pass", async ([, plan], t) => {
  const { run, put } = await hookOf(t, {}, plan);
  put("v1", "ConfigMap", { name: "guard-stand-down" }, { data: { expires: "2999-01-01T00:00:00Z" } });
  expect(await run()).toMatchObject({ exitCode: 0, log: expect.stringContaining("drained already") });
});
