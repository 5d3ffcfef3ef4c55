import { describe, expect, test } from "vitest";
import { attribute, finalizersAdded, knowledgeBefore } from "../../../src/commands/verify/footprint/attribution.ts";
import { normalRule } from "../../../src/model/rbac.ts";
import { rule } from "../../support/manifests.ts";
import { home, seen } from "../../support/sightings.ts";

const crd = seen("CustomResourceDefinition", "widgets.acme.io", { by: "helm" });
const widget = seen("Widget", `${home}/main`, { by: "helm", finalizers: { "acme.io/clean": "acme" } });
const started = [seen("Namespace", home, { by: "finalizer-guard" }), crd, widget];

function run(before = [], more = {}) {
  return {
    release: { name: "verify", namespace: home },
    named: [
      { group: "acme.io", kind: "Widget", name: "main", namespace: home },
      { group: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "hook", namespace: home },
    ],
    crds: ["widgets.acme.io"],
    grants: [
      rule("acme.io", "widgets"),
      rule("rbac.authorization.k8s.io", "clusterroles", "create"),
      rule("", "configmaps namespaces", "create patch"),
    ].map(normalRule),
    since: Date.parse("2030-01-01T00:00:00Z"),
    before: new Map(before.map((one) => [one.uid, one])),
    ...more,
  };
}

function verdictOn(one, { before = [], beside = [], ...more } = {}) {
  const facts = run(before, more);
  const { made, doubtful } = attribute([...before, ...started, ...beside, one], facts, knowledgeBefore(facts));
  return made.has(one.uid) ? "made" : doubtful.includes(one) ? "doubtful" : "spared";
}

const release = (name, namespace) => ({
  "meta.helm.sh/release-name": name,
  "meta.helm.sh/release-namespace": namespace,
});
const byOperator = seen("ClusterRole", "viewer", { by: "acme" });
const old = seen("ClusterRole", `for-${home}`, { by: "acme" });

test.for([
  ["anything in its namespace", seen("Secret", `${home}/x`, { by: "kubectl-create" }), "made"],
  ["what the chart names", seen("ClusterRole", "hook", { by: "helm" }), "made"],
  ["what Helm marked as the release's", seen("Secret", "other/x", { annotations: release("verify", home) }), "made"],
  ["what its objects own", seen("Secret", "other/x", { owners: [widget] }), "made"],
  ["an object of its CRD", seen("Widget", "other/x", { by: "someone" }), "made"],
  ["what names its namespace", seen("ClusterRole", `x.${home}`, { by: "someone" }), "made"],
  ["what points only into its namespace", { ...seen("ClusterRoleBinding", "x"), pointsAt: [home] }, "made"],
  ["what the operator's field manager made", byOperator, "made"],
  ["what is merely new", seen("ClusterRole", "x", { by: "someone" }), "spared"],
  ["what is older than the run", seen("ClusterRole", "hook", { created: "2029-01-01T00:00:00Z" }), "spared"],
  ["what also has another owner", seen("Secret", "other/x", { owners: [widget, seen("Node", "n")] }), "spared"],
  ["what points elsewhere too", { ...seen("ClusterRoleBinding", home), pointsAt: [home, "other"] }, "spared"],
  ["a kind that the chart may not create", seen("Node", `x.${home}`, { by: "acme" }), "spared"],
  ["another release's, by the chart's name", seen("ClusterRole", "hook", { annotations: release("a", "b") }), "spared"],
  ["another release's, of its CRD", seen("Widget", "other/x", { annotations: release("a", "b") }), "spared"],
  ["a hand-made object of its CRD", seen("Widget", "other/x", { by: "kubectl-create" }), "spared"],
  ["a hand-made object that names its namespace", seen("ClusterRole", home, { by: "kubectl-create" }), "doubtful"],
  ["what Helm made for someone else", seen("ClusterRole", "x", { by: "helm" }), "spared"],
])("%s", ([, one, verdict]) => {
  expect(verdictOn(one)).toBe(verdict);
});

test("what was there before is spared, also within the same second", () => {
  expect([verdictOn(old), verdictOn(old, { before: [old] })]).toEqual(["made", "spared"]);
});

describe("a field manager proves nothing if something else uses its name", () => {
  test.for([
    ["before the run", { before: [seen("ConfigMap", "other/x", { by: "acme" })] }],
    ["on a kind that the chart may not write", { beside: [seen("Node", "n", { by: "acme" })] }],
    [
      "in a new namespace",
      { beside: [seen("Namespace", "new", { by: "x" }), seen("ConfigMap", "new/x", { by: "acme" })] },
    ],
  ])("%s", ([, circumstances]) => {
    expect(verdictOn(byOperator, circumstances)).toBe("doubtful");
  });

  test("also if that shows only in a later look", () => {
    const first = attribute([...started, byOperator], run(), knowledgeBefore(run()));
    const later = attribute([...started, byOperator, seen("Node", "n", { by: "acme" })], run(), first);
    expect([first, later].map(({ made }) => made.has(byOperator.uid))).toEqual([true, false]);
  });

  test("and what names that other's namespace is not even reported", () => {
    const beside = [seen("Secret", "theirs/x", { by: "acme" })];
    expect(verdictOn(seen("ClusterRole", "x.theirs", { by: "acme" }), { beside })).toBe("spared");
  });
});

test("a namespace that the operator makes is the run's, with all in it", () => {
  const beside = [seen("Namespace", "acme-system", { by: "acme" })];
  expect(verdictOn(seen("Secret", "acme-system/x", { by: "someone" }), { beside })).toBe("made");
});

test("a CRD of the chart's that kubectl made is a hook's, unless nobody was watching", () => {
  const one = seen("CustomResourceDefinition", "gadgets.acme.io", { by: "kubectl" });
  const crds = ["*.acme.io"];
  expect([verdictOn(one, { crds }), verdictOn(one, { crds, killed: true })]).toEqual(["made", "spared"]);
});

test("of the finalizers on another's object, only those that came with the operator are its", () => {
  const finalizers = {
    "acme.io/watch": "x",
    "edge.org/route": "acme",
    "other.org/keep": "other",
    "acme.io/older": "x",
  };
  const facts = run([seen("ConfigMap", "other/y", { finalizers: { "acme.io/older": "x" } })]);
  const one = seen("ConfigMap", "other/x", { finalizers, created: "2029-01-01T00:00:00Z" });
  const known = attribute([...started, one], facts, knowledgeBefore(facts));
  expect(finalizersAdded(one, facts, known, [])).toEqual(["acme.io/watch", "edge.org/route"]);
  expect(finalizersAdded(seen("Node", "n", { finalizers }), facts, known, [])).toEqual([]);
});
