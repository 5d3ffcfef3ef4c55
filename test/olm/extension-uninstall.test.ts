import { describe, expect, test } from "vitest";
import { predict } from "../../src/commands/audit/predict.ts";
import { SharedReads } from "../../src/commands/audit/shared-reads.ts";
import { applyDrain } from "../../src/commands/drain/apply.ts";
import { makeEnginePlan } from "../../src/commands/drain/engine-plan.ts";
import { manifestTarget, recordOf } from "../../src/commands/drain/target.ts";
import { claimOn } from "../../src/commands/uninstall/namespace/claims.ts";
import { planUninstall } from "../../src/commands/uninstall/plan.ts";
import { planStack } from "../../src/commands/uninstall/stack/judge.ts";
import { memberOf } from "../../src/commands/uninstall/stack/member.ts";
import { inUninstallOrder } from "../../src/commands/uninstall/stack/order.ts";
import { ofRelease } from "../support/decisions.ts";
import { teardownFinalizer } from "../support/extensions.ts";
import { installExtension, ownTopic, releaseOf, topics } from "../support/fake-api/extension.ts";
import { fakeReleaseFor } from "../support/fake-api/release.ts";
import { asYaml, identity, rule, workload } from "../support/manifests.ts";

const keep = { "helm.sh/resource-policy": "keep" };
const elsewhere = { namespace: "team" };
const kept = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, annotations: keep } });

async function installed(t, given, may) {
  const api = await fakeReleaseFor(t, undefined, may);
  const made = installExtension(api, given);
  api.add("Topic", "own", ofRelease());
  const planOf = (target, policy = {}) => planUninstall(api.cluster, target, { policy, backup: false }, () => {});
  /** What would be deleted, what blocks, and what is awaited after Helm. */
  const judge = async (policy, target = releaseOf([made.manifest, ownTopic])) => {
    const { drain, steps } = await planOf(target, policy);
    const { going = [], harms = [] } = drain?.preview.assessment ?? {};
    return {
      deletes: going.map(({ item }) => item.name).sort(),
      blocked: harms.flatMap(({ item, type, cause, blocks }) => (blocks ? `${item.name} ${type} ${cause.type}` : [])),
      awaits: steps.flatMap(({ dependents = [] }) => dependents.map(({ name }) => name)).sort(),
    };
  };
  return { ...api, ...made, planOf, judge };
}

describe.each([
  ["the Helm applier", {}],
  ["the Helm applier, whose inner release is named as ours", { name: "rel", namespace: "ns" }],
  ["an object set", { setKind: "ClusterObjectSet" }],
  ["a revision that took over from Helm", { setKind: "ClusterExtensionRevision", migrated: true }],
])("with %s", (_, given) => {
  test("the drain takes what is in scope, and the uninstall awaits the CRD and the operator", async (t) => {
    const { add, judge, objectSet } = await installed(t, given);
    add("Topic", "by-hand", elsewhere);
    const awaits = [...(objectSet ? ["ext-1"] : []), "manager", topics];
    expect(await judge()).toEqual({ deletes: ["by-hand", "own"], blocked: [], awaits });
  });

  test.for([
    ["another release's", { ...elsewhere, ...ofRelease("other") }, "cluster"],
    ["a kept", { ...elsewhere, annotations: keep }, "cluster"],
    ["an out-of-scope", elsewhere, "release"],
  ])("%s object blocks, even without a finalizer", async ([, metadata, scope], t) => {
    const { add, judge } = await installed(t, given);
    add("Topic", "theirs", { ...metadata, finalizers: [] });
    expect((await judge({ scope })).blocked).toEqual(["theirs destroyed holder-goes"]);
  });

  test.for([
    ["is deployed with a keep policy", {}, kept],
    ["is orphaned", { orphan: true }, (manifest) => manifest],
  ])("an extension that %s takes nothing", async ([, policy, deployed], t) => {
    const { add, judge, manifest } = await installed(t, given);
    add("Topic", "by-hand", elsewhere);
    add("Topic", "theirs", ofRelease("other"));
    const target = releaseOf([deployed(manifest), ownTopic]);
    const { deletes, blocked, awaits } = await judge({ scope: "cluster", ...policy }, target);
    expect([blocked, [...deletes, ...awaits]]).toEqual([[], ["own"]]);
  });

  test("the operator's namespace may go with its extension or after it, and not without it", async (t) => {
    const { judge, manifest, store, client, cluster } = await installed(t, given);
    const home = { apiVersion: "v1", kind: "Namespace", metadata: { name: manifest.spec.namespace } };
    store.add({ ...home, spec: {} });
    const blockedWith = async (manifests, policy) =>
      (await judge(policy, releaseOf([home, ownTopic, ...manifests]))).blocked;
    expect(await blockedWith([manifest])).toEqual([]);
    for (const [manifests, policy] of [[[kept(manifest)]], [[manifest], { orphan: true }], [[]]])
      expect(await blockedWith(manifests, policy)).toContain("manager destroyed holder-goes");

    const ofHome = { ...releaseOf([home]), release: { name: "home", namespace: "default" } };
    const targets = [ofHome, releaseOf([manifest, ownTopic])];
    const members = await Promise.all(targets.map((target) => memberOf(client, target, {}, false)));
    const { refused, releases } = await planStack(cluster, members, { policy: {}, backup: false }, () => {});
    expect([refused?.name, releases.map(({ member }) => member.target.release.name)]).toEqual([
      undefined,
      ["rel", "home"],
    ]);
  });
});

test("the drain deletes the objects, and leaves the extension to Helm", async (t) => {
  const { cluster, planOf, manifest, deleted } = await installed(t);
  const { drain, warnings } = await planOf(releaseOf([manifest, ownTopic]));
  expect(warnings).toEqual([{ type: "extension-takes-crds", name: "ext", crds: [topics] }]);
  const { status } = await applyDrain(cluster, drain, { reporter: { progress() {} } });
  expect([status, deleted()]).toEqual(["drained", ["own"]]);
});

test("a real release with the name of OLM's inner one keeps its objects", async (t) => {
  const { add, judge } = await installed(t, { namespace: "ns" });
  add("Topic", "theirs", ofRelease("ext"));
  expect((await judge({ scope: "cluster" })).blocked).toEqual(["theirs destroyed holder-goes"]);
});

test.for([
  ["marked to keep by hand", ofRelease("rel", keep), "ext destroyed keep-not-deployed"],
  ["taken over", ofRelease("other"), "ext destroyed in-manifest"],
])("an extension that was %s blocks, since Helm would delete it", async ([, live, blocker], t) => {
  const { judge } = await installed(t, { live });
  expect((await judge()).blocked).toContain(blocker);
});

test("a CRD that the Helm applier spares stays, so it widens no scope, and its objects are only stranded", async (t) => {
  const { add, judge } = await installed(t, { crdAnnotations: keep });
  expect(await judge()).toEqual({ deletes: ["own"], blocked: [], awaits: ["manager"] });
  add("Topic", "by-hand", elsewhere);
  expect((await judge({ scope: "namespace" })).blocked).toEqual(["by-hand stranded operator-goes"]);
});

test("a kept CRD that an object set owns all the same blocks", async (t) => {
  const { judge } = await installed(t, { setKind: "ClusterObjectSet", crdAnnotations: keep });
  expect((await judge()).blocked).toEqual([`${topics} destroyed owners-go`]);
});

test.for([
  ["the objects", {}, ({ definition, deployment }) => [definition, deployment]],
  ["the object set", { setKind: "ClusterObjectSet" }, ({ objectSet }) => [objectSet]],
])("labels alone prove nothing: %s that an earlier extension left as orphans", async ([, given, orphansOf], t) => {
  const api = await installed(t, given);
  for (const orphan of orphansOf(api)) api.store.amend(orphan, { ownerReferences: [] });
  api.add("Topic", "by-hand", elsewhere);
  expect(await api.judge({ scope: "cluster" })).toEqual({ deletes: [], blocked: [], awaits: [] });
});

test("an object outside the watchNamespace is never deleted, and blocks", async (t) => {
  const { add, judge } = await installed(t, { watchNamespace: "ns" });
  add("Topic", "unwatched", elsewhere);
  const { deletes, blocked } = await judge({ scope: "cluster" });
  expect([deletes, blocked]).toEqual([["own"], ["unwatched destroyed holder-goes"]]);
});

test.for([
  ["harmless rights earn namespace", {}, undefined, "namespace"],
  ["a right on claims does not", { rules: [rule("", "persistentvolumeclaims", "delete")] }, undefined, "release"],
  ["nor do roles that cannot be read", {}, ({ resource }) => resource !== "clusterroles", "release"],
])("the default scope: %s", async ([, given, may, scope], t) => {
  const { client, manifest } = await installed(t, given, may);
  expect((await makeEnginePlan(client, releaseOf([manifest]), {})).plan.policy.scope).toBe(scope);
});

test.for(["clusterextensions", "clusterobjectsets", "customresourcedefinitions", "deployments"])(
  "who may not read %s is refused, and not told that nothing goes",
  async (hidden, t) => {
    const { judge } = await installed(t, { setKind: "ClusterObjectSet" }, ({ resource }) => resource !== hidden);
    await expect(judge()).rejects.toThrow(/cannot see what goes with the release's ClusterExtension/);
  },
);

test("a run after Helm's step awaits a CRD that hangs, unless the extension has been made anew", async (t) => {
  const { add, store, judge, manifest, extension, objectSet } = await installed(t, { setKind: "ClusterObjectSet" });
  const awaited = async () => (await judge({}, releaseOf([manifest], "uninstalled"))).awaits;
  expect(await awaited()).toEqual([]);

  add("Topic", "late", { finalizers: ["demo.io/never"] });
  store.delete(extension);
  for (const object of [extension, objectSet]) store.amend(object, { finalizers: [] });
  await expect
    .poll(() => store.all().some(({ metadata }) => metadata.finalizers?.includes(teardownFinalizer)))
    .toBe(false);
  await expect.poll(awaited).toEqual([topics]);
});

test.for([
  ["may go, and blocks", {}, "maybe"],
  ["stays if the extension is marked to keep", { "argocd.argoproj.io/sync-options": "Delete=false" }, undefined],
])("under --manifest the CRD %s", async ([, annotations, fate], t) => {
  const { add, planOf, manifest } = await installed(t, { live: { annotations } });
  add("Topic", "by-hand", elsewhere);
  const { drain } = await planOf(manifestTarget(asYaml(manifest), "file", "ns"), { scope: "namespace" });
  const { status, assessment } = drain.preview;
  expect([status, assessment.snapshot.crds.get(topics)]).toEqual([fate ? "blocked" : "drained", fate]);
});

test("audit foresees what plain Helm destroys and hangs through the extension", async (t) => {
  const { add, client, manifest } = await installed(t);
  add("Topic", "by-hand", elsewhere);
  const findingsFor = async (extension) =>
    (await predict(SharedReads.of(client, true), releaseOf([extension, ownTopic]))).findings.map(
      ({ type, item, harm }) => `${(item ?? harm.item).name} ${type}`,
    );
  expect((await findingsFor(manifest)).sort()).toEqual(["by-hand destroyed", "own terminating"]);
  expect(await findingsFor(kept(manifest))).toEqual([]);
});

test("in a stack the extension goes after its applications, and before the release of its namespace", async (t) => {
  const { client, manifest } = await installed(t);
  const stack = {
    namespace: [{ apiVersion: "v1", kind: "Namespace", metadata: { name: "olm-op" } }],
    extension: [manifest],
    app: [ownTopic],
  };
  const members = await Promise.all(
    Object.entries(stack).map(([name, manifests]) =>
      memberOf(client, { ...releaseOf(manifests), release: { name, namespace: "ns" } }, {}, false),
    ),
  );
  expect(inUninstallOrder(members).map(({ target }) => target.release.name)).toEqual(["app", "extension", "namespace"]);
});

test("a chart that holds OLM itself drains an extension after that extension's kinds", async (t) => {
  const { client, manifest } = await installed(t);
  const rights = rule(
    "olm.operatorframework.io",
    "clusterextensions clusterextensions/status clusterextensions/finalizers",
  );
  const target = releaseOf([workload("operator-controller"), ...identity("operator-controller", [rights]), manifest]);
  const { plan } = await makeEnginePlan(client, target, {});
  expect(plan.kinds.find(({ resource }) => resource === topics).before).toEqual([
    "clusterextensions.olm.operatorframework.io",
  ]);
});

test("a namespace may not be deleted under the operator of an extension that stays", async (t) => {
  const { deployment, manifest } = await installed(t, { setKind: "ClusterObjectSet" });
  const listed = { kind: { resource: "deployments.apps", kind: "Deployment" }, object: deployment };
  const claimWith = (manifests) => claimOn(listed, [releaseOf(manifests)], [recordOf(releaseOf(manifests))], []);
  const claim = { type: "other-extension", name: "ext" };
  expect([[manifest], [kept(manifest)], [ownTopic]].map(claimWith)).toEqual([undefined, claim, claim]);
});
