import { expect, test } from "vitest";
import { decide, keyOf, object, ofRelease, older, operator, ours, ownedBy, recordOf } from "../../support/decisions.ts";

const annotated = (key, value) => ({ annotations: { [key]: value } });
const tracking = (id) => annotated("argocd.argoproj.io/tracking-id", id);
const flux = {
  labels: { "kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": "flux" },
};
const scope = (name) => ({ policy: { scope: name } });
const hook = annotated("helm.sh/hook", "post-install");
const x = keyOf("Topic", "x");
const elsewhere = { namespace: "other" };

test.for([
  ["made by hand", {}, {}, "delete"],
  ["with a resource policy", annotated("helm.sh/resource-policy", "keep"), {}, "keep"],
  ["with any resource policy", annotated("helm.sh/resource-policy", "other"), {}, "keep"],
  ["the release's, with a resource policy", ofRelease("rel", { "helm.sh/resource-policy": "keep" }), {}, "keep"],
  ["with Delete=false", annotated("argocd.argoproj.io/sync-options", "Prune=false, Delete=false"), {}, "keep"],
  ["with Delete=confirm", annotated("argocd.argoproj.io/sync-options", "Delete=confirm,Replace=true"), {}, "keep"],
  ["with only Prune=confirm", annotated("argocd.argoproj.io/sync-options", "Prune=confirm"), {}, "delete"],
  ["with only Prune=false", annotated("argocd.argoproj.io/sync-options", "Prune=false"), {}, "delete"],
  ["with pruning disabled", annotated("kustomize.toolkit.fluxcd.io/prune", "disabled"), {}, "keep"],
  ["of an excluded kind", ofRelease(), { kinds: { Topic: { role: "excluded" } } }, "keep"],
  ["outside the selector", {}, { policy: { selector: { matchLabels: { a: "b" } } } }, "keep"],
  [
    "inside the selector",
    { labels: { a: "b" } },
    { policy: { selector: { matchExpressions: [{ key: "a", operator: "In", values: ["b"] }] } } },
    "delete",
  ],
  ["the release's, outside the selector", ofRelease(), { policy: { selector: { matchLabels: { a: "b" } } } }, "delete"],
  [
    "owned by something unknown, with copied annotations",
    { ...ofRelease(), ...ownedBy("stranger") },
    { record: recordOf() },
    "not-ours",
  ],
  ["the release's, owned by something unknown", { ...ofRelease(), ...ownedBy("stranger") }, {}, "delete"],
  [
    "the release's, with another deployer's labels",
    flux,
    { ...scope("release"), record: recordOf({ deleted: [x] }) },
    "delete",
  ],
  [
    "annotated as the release's, and not in its record",
    ofRelease(),
    { ...scope("release"), record: recordOf() },
    "not-ours",
  ],
  ["recorded as kept, its annotation taken off", ofRelease(), { record: recordOf({ kept: [x] }) }, "keep"],
  ["in the record, and taken over", ofRelease("other"), { record: recordOf({ deleted: [x] }) }, "not-ours"],
  ["from a hook that the record lacks", hook, scope("cluster"), "not-ours"],
  [
    "from one of the release's hooks, with Flux's labels",
    { ...hook, ...flux },
    { record: recordOf({ hook: [x] }) },
    "delete",
  ],
  ["named like a hook, but made by hand", {}, { ...scope("release"), record: recordOf({ hook: [x] }) }, "not-ours"],
  ["older than the release, younger than its operator", {}, { since: Date.parse("2026-03-01") }, "not-ours"],
  ["younger than the release, older than its operator", older, { since: Date.parse("2024-01-01") }, "delete"],
  [
    "whose operator another release has taken over",
    {},
    { operators: [{ ...operator, deployedBy: { ...ours, name: "other" } }] },
    "not-ours",
  ],
  ["owned by the operator's workload", ownedBy("op"), {}, "delete"],
  ["terminating, its owner gone", { ...ownedBy("gone"), deletionTimestamp: "now" }, {}, "await"],
  ["whose owner this run deleted", ownedBy("gone"), { departed: new Map([["gone", "clusters.demo.io"]]) }, "await"],
  [
    "the release's, old, elsewhere and without a finalizer",
    { ...ofRelease(), ...older, ...elsewhere, finalizers: [] },
    scope("release"),
    "delete",
  ],
  ["from one of the release's hooks", hook, { ...scope("release"), record: recordOf({ hook: [x] }) }, "delete"],
  ["named like a hook, but another release's", ofRelease("other"), { record: recordOf({ hook: [x] }) }, "not-ours"],
  ["another release's", ofRelease("other"), scope("cluster"), "not-ours"],
  ["with one of Helm's two annotations", annotated("meta.helm.sh/release-name", "rel"), scope("release"), "not-ours"],
  ["with the instance label alone", { labels: { "app.kubernetes.io/instance": "rel" } }, scope("release"), "not-ours"],
  ["Argo CD's", tracking("app:demo.io/Topic:ns/x"), {}, "not-ours"],
  ["with a tracking id copied from another object", tracking("app:demo.io/Cluster:ns/x"), {}, "delete"],
  ["Flux's", flux, {}, "not-ours"],
  ["older than the operator", older, {}, "not-ours"],
  ["older, with includeOlder", older, { policy: { includeOlder: true } }, "delete"],
  ["made by hand, scope release", {}, scope("release"), "not-ours"],
  ["elsewhere", elsewhere, {}, "not-ours"],
  ["in the operator's namespace", elsewhere, { operators: [{ ...operator, ...elsewhere }] }, "delete"],
  ["elsewhere, its CRD going", elsewhere, { crds: { Topic: "goes" } }, "delete"],
  ["elsewhere, its CRD perhaps going", elsewhere, { crds: { Topic: "maybe" } }, "not-ours"],
  ["elsewhere, its namespace going", elsewhere, { namespaces: { other: "goes" } }, "delete"],
  ["cluster-scoped", { namespace: undefined }, {}, "not-ours"],
  ["cluster-scoped, scope cluster", { namespace: undefined }, scope("cluster"), "delete"],
  [
    "where the operator does not watch, scope cluster",
    elsewhere,
    { ...scope("cluster"), operators: [{ ...operator, reach: ["ns"] }] },
    "not-ours",
  ],
  [
    "served by a second install too, scope cluster",
    elsewhere,
    { ...scope("cluster"), peers: [{ ...operator, namespace: "far" }] },
    "not-ours",
  ],
  ["beside a second install", {}, { peers: [operator] }, "not-ours"],
  ["beside the operator, with a second install far away", {}, { peers: [{ ...operator, namespace: "far" }] }, "delete"],
  ["made by hand, with no operator", {}, { operators: [] }, "not-ours"],
  ["the release's, with no operator", ofRelease(), { operators: [] }, "delete"],
  ["made by hand, of an unsure kind", {}, { kinds: { Topic: { role: "own" } } }, "not-ours"],
  ["without a finalizer", { finalizers: [] }, {}, "leave"],
  ["with Kubernetes' own finalizer alone", { finalizers: ["foregroundDeletion"] }, {}, "leave"],
  ["without a finalizer, with purge", { finalizers: [] }, { policy: { purge: true } }, "delete"],
])("an object %s", ([, metadata, setting, verdict]) => {
  expect(decide([object("Topic", "x", metadata)], setting).verdicts.x).toBe(verdict);
});

test("what an owner owns follows it, and makes an owner without a finalizer worth deleting", () => {
  const family = (top) => [
    object("Pool", "grandchild", ownedBy("child")),
    object("Topic", "child", { ...ownedBy("top"), finalizers: [] }),
    object("Cluster", "top", { finalizers: [], ...top }),
  ];
  expect(decide(family({})).verdicts).toEqual({ top: "delete", child: "await", grandchild: "await" });
  expect(decide(family(ofRelease("other"))).verdicts).toEqual({
    top: "not-ours",
    child: "not-ours",
    grandchild: "not-ours",
  });
  expect(decide(family(annotated("helm.sh/resource-policy", "keep"))).verdicts).toEqual({
    top: "keep",
    child: "keep",
    grandchild: "keep",
  });
});

test("owners in a circle are not ours", () => {
  expect(decide([object("Topic", "a", ownedBy("b")), object("Topic", "b", ownedBy("a"))]).verdicts).toEqual({
    a: "not-ours",
    b: "not-ours",
  });
});

test("a built-in object is awaited if a deleted object owns it, and is deleted only if it is the release's", () => {
  const items = [
    object("Cluster", "top", { finalizers: [] }),
    object("Ingress", "owned", ownedBy("top", false)),
    object("Ingress", "own", ofRelease()),
    object("Ingress", "users"),
  ];
  expect(decide(items).verdicts).toEqual({ top: "delete", owned: "await", own: "delete", users: "not-ours" });
});
