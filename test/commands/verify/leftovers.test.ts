import { expect, test } from "vitest";
import { leftoversIn } from "../../../src/commands/verify/leftovers.ts";
import { findingsOf } from "../../../src/commands/verify/report/findings.ts";
import { verifyRules } from "../../../src/commands/verify/report/rules.ts";
import { apiVersionOf, home, seen } from "../../support/sightings.ts";
import { read, root } from "../../support/tools.ts";

const manifest = (kind, name, annotations, source = "chart/templates/all.yaml") => ({
  apiVersion: apiVersionOf(kind),
  kind,
  metadata: { name, annotations },
  source,
});
const plan = {
  chart: { name: "chart", shownAs: "repo/chart" },
  release: { name: "verify", namespace: home },
  guards: [],
  crds: ["widgets.acme.io"],
  manifests: [
    manifest("Widget", "own"),
    manifest("Widget", "kept", { "helm.sh/resource-policy": "keep" }),
    manifest("Widget", "hook", { "helm.sh/hook": "post-install" }),
    manifest("CustomResourceDefinition", "widgets.acme.io", {}, "chart/crds/widgets.yaml"),
    manifest("CustomResourceDefinition", "gadgets.acme.io"),
  ],
  samples: [manifest("Widget", "sample")],
};
const held = { finalizers: { "acme.io/clean": "acme" } };
const going = { deletionTimestamp: "2030-01-01T00:01:00Z" };
const crd = seen("CustomResourceDefinition", "widgets.acme.io");
const kept = seen("Widget", `${home}/kept`);

test.for([
  ["hanging", seen("Widget", `${home}/own`, { ...held, ...going })],
  ["hanging", seen("CustomResourceDefinition", "gadgets.acme.io", going)],
  ["hanging", seen("Widget", `${home}/part`, { ...held, ...going, owners: [kept] })],
  ["stranded", seen("Widget", `${home}/hook`, held)],
  ["stranded", seen("Widget", `${home}/default`, { ...held, owners: [crd] })],
  ["leaked", seen("Secret", `${home}/certificate`)],
  ["leaked", seen("ClusterRole", "viewer")],
  ["leaked", seen("Namespace", "acme-system")],
  ["leaked", { ...seen("PersistentVolumeClaim", `${home}/data`), furnished: true }],
  ["hooks", seen("Widget", `${home}/hook`)],
  ["kept", seen("Widget", `${home}/kept`, held)],
  ["nothing", seen("Secret", `${home}/part`, { owners: [kept] })],
  ["nothing", seen("CustomResourceDefinition", "installed.acme.io")],
  ["nothing", seen("Namespace", home)],
  ["nothing", seen("Lease", `${home}/leader`)],
  ["nothing", seen("ConfigMap", `${home}/kube-root-ca.crt`)],
  ["nothing", { ...seen("ConfigMap", `${home}/mesh-ca`), furnished: true }],
])("%s: %#", ([expected, one]) => {
  const left = leftoversIn({ made: [crd, kept, one], marked: [] }, plan, new Set());
  const lists = Object.entries(left).filter(([, items]) => items.length > 0);
  expect(lists).toEqual(expected === "nothing" ? [] : [[expected, [one]]]);
});

function findings(left, ignore = []) {
  const none = { hanging: [], stranded: [], leaked: [], hooks: [], kept: [], doubtful: [], readFailures: [] };
  const verification = {
    plan,
    finalized: [kept],
    tried: ["widgets.acme.io"],
    verdict: { ...none, evidence: new Map(), ...left },
  };
  return findingsOf(verification, { chart: [], verify: [], ignore })
    .filter(({ suppressed }) => !suppressed)
    .map(({ rule, severity }) => `${severity} ${rule}`);
}

test("a kind that cannot be listed is never taken for empty", () => {
  const unread = (what) => findings({ readFailures: [{ what, message: "no answer" }] });
  expect(unread({ type: "resource", resource: "widgets.acme.io" })).toEqual(["error kind-unreadable"]);
  expect(unread({ type: "api", apiVersion: "acme.io/v1" })).toEqual(["error kind-unreadable"]);
  expect(unread({ type: "api", apiVersion: "metrics.k8s.io/v1beta1" })).toEqual(["warning kind-unreadable"]);
});

test("--ignore takes a leak by its name or kind, and never what hangs", () => {
  const one = seen("Secret", `${home}/tls`);
  expect(["Secret/tls", "Secret", "Secret/other"].map((word) => findings({ leaked: [one] }, [word]).length)).toEqual([
    0, 0, 1,
  ]);
  expect(findings({ hanging: [one] }, ["Secret"])).toEqual(["error object-hangs"]);
});

test("the manual has every rule with its severity", () => {
  const rows = [...read(root, "docs/verify.md").matchAll(/^\| `([a-z-]+)` \| (error|warning|note) /gm)];
  expect(rows.map(([, id, severity]) => ({ id, severity }))).toEqual(
    verifyRules.map(({ id, severity }) => ({ id, severity })),
  );
});
