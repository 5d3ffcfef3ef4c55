import { beforeAll, expect, test } from "vitest";
import { rulesManual } from "../../../src/cli/lint/manual.ts";
import { inspectRendered } from "../../../src/commands/inspect/inspect-rendered.ts";
import { findingsIn } from "../../../src/commands/lint/lint.ts";
import { compare } from "../../../src/commands/lint/previous.ts";
import { lintRules } from "../../../src/commands/lint/rules.ts";
import { clusterExtension } from "../../support/extensions.ts";
import { refused } from "../../support/hook-objects.ts";
import { asYaml, crd, identity, rule, workload } from "../../support/manifests.ts";
import { example, helm, ok, plugin } from "../../support/tools.ts";

const keep = { "helm.sh/resource-policy": "keep" };
const operator = (definition = crd("widgets.acme.io", "Widget", { annotations: keep }), more = "") => [
  definition,
  workload("op"),
  ...identity("op", [rule("acme.io", `widgets widgets/status${more}`)]),
];
const extension = (more) => clusterExtension("ext", "ns", more);
const hookAt = (weight, event = "pre-delete") => ({ "helm.sh/hook": event, "helm.sh/hook-weight": String(weight) });
const secure = {
  runAsNonRoot: true,
  allowPrivilegeEscalation: false,
  seccompProfile: { type: "RuntimeDefault" },
  capabilities: { drop: ["ALL"] },
};

/** An operator with a sound hand-written hook, but for what is given. */
function hooked({ verbs = "list watch delete", account = hookAt(-1), event, pod = {}, more = [], ...container } = {}) {
  const containers = [
    {
      name: "c",
      image: "registry.k8s.io/kubectl:v1.34.0",
      args: ["delete", "widgets", "--all"],
      securityContext: secure,
      resources: { limits: { cpu: "100m", memory: "64Mi" } },
      ...container,
    },
  ];
  const job = {
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name: "drain", annotations: hookAt(0, event) },
    spec: {
      template: {
        spec: { restartPolicy: "Never", serviceAccountName: "hook", activeDeadlineSeconds: 200, containers, ...pod },
      },
    },
  };
  return asYaml(operator(), identity("hook", [rule("acme.io", "widgets", verbs)], { annotations: account }), job, more);
}

let guarded: string;
beforeAll(async () => {
  const chart = example("kiali-like");
  await ok(plugin(["inject", chart, "--namespace-guard"]));
  guarded = (await ok(helm(4, ["template", chart, "--include-crds"]))).stdout;
});

const conversion = { strategy: "Webhook", webhook: { clientConfig: { service: { name: "convert" } } } };
const unguarded = "unguarded-operator error";
const unearned = "scope-not-earned warning";
const shared = "hook-shares-name error";
const map = (name, annotations, namespace) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace, annotations },
});
const fixtures = [
  ["a guarded chart", () => guarded, []],
  ["a sound hook", hooked, []],
  [
    "a hook that refuses",
    () => hooked({ verbs: "list", command: ["sh", "-c", "kubectl get widgets | grep . && exit 1"], args: [] }),
    [],
  ],
  ["no guard", () => asYaml(operator()), [unguarded]],
  ["no right to update", () => asYaml(operator()).replace(',"update"', ""), ["read-only-operator note"]],
  ["an extension", () => asYaml(extension()), [unguarded, "extension-takes-crds warning"]],
  ["a kept extension", () => asYaml(extension({ annotations: keep })), []],
  [
    "a new CRD",
    () =>
      `${guarded.replace("[consoles, consoles/status]", '["*"]')}\n${asYaml(crd("gears.kiali-like.example.com", "Gear", { annotations: keep }))}`,
    ["guard-misses-kind error", "guard-stale warning"],
  ],
  [
    "a guard with no Job",
    () =>
      guarded
        .split("\n---\n")
        .filter((part) => !part.includes("\nkind: Job\n"))
        .join("\n---\n"),
    ["guard-broken error"],
  ],
  ["a later guard", () => guarded, ["guard-newer warning"], { damaged: [], version: { is: "newer" }, refusal: {} }],
  ["an old engine", () => guarded.replace("engine.mjs: |\n", "$&    // older\n"), ["guard-stale warning"]],
  ["a dry run", () => guarded.replace('"dryRun": false', '"dryRun": true'), ["guard-off error"]],
  ["the scope cluster", () => guarded.replace('"scope": "namespace"', '"scope": "cluster"'), [unearned]],
  ["a field for a deletion policy", () => guarded.replace(" protected:", " deletionPolicy:"), [unearned]],
  [
    "the same with the scope release",
    () => guarded.replace(" protected:", " deletionPolicy:").replace('"scope": "namespace"', '"scope": "release"'),
    [],
  ],
  ["a templated CRD", () => asYaml(crd("widgets.acme.io", "Widget")), ["crd-takes-all warning"]],
  [
    "a kept CRD with conversion",
    () =>
      asYaml(crd("widgets.acme.io", "Widget", { annotations: keep, conversion }), {
        apiVersion: "v1",
        kind: "Service",
        metadata: { name: "convert" },
      }),
    ["kept-crd-loses-webhook warning"],
  ],
  ["a kind without a CRD", () => asYaml(operator(undefined, " gears gears/status")), [unguarded, "unsure-kind note"]],
  [
    "an operator with only Roles",
    () => hooked().replaceAll('"ClusterRoleBinding"', '"RoleBinding"'),
    ["namespace-unguarded note"],
  ],
  [
    "an APIService under the namespace guard",
    () =>
      `${guarded}\n${asYaml({ apiVersion: "apiregistration.k8s.io/v1", kind: "APIService", metadata: { name: "v1.x.io" } })}`,
    ["namespace-guard-api-service note"],
  ],
  ["a hook that may not list", () => hooked({ verbs: "delete" }), ["hook-missing-verbs error"]],
  ["an ordinary account", () => hooked({ account: {} }), ["hook-account warning"]],
  [
    "a missing account",
    () => hooked({ pod: { serviceAccountName: "nobody" } }),
    ["hook-missing-verbs error", "hook-account error"],
  ],
  [
    "an ordinary account after the delete",
    () => hooked({ account: {}, event: "post-delete" }),
    [unguarded, "hook-account error"],
  ],
  ["a late account", () => hooked({ account: hookAt(1) }), ["hook-weights error"]],
  ["equal weights and a later name", () => hooked({ account: hookAt(0) }), ["hook-weights error"]],
  ["no wait", () => hooked({ args: ["delete", "widgets", "--all", "--wait=false"] }), ["hook-does-not-wait error"]],
  [
    "a kind left out",
    () => hooked({ more: [crd("gears.acme.io", "Gear", { annotations: keep })] }),
    ["unsure-kind note", "hook-misses-kind warning"],
  ],
  ["no deadline", () => hooked({ pod: { activeDeadlineSeconds: null } }), ["hook-no-deadline warning"]],
  ["Bitnami", () => hooked({ image: "bitnami/kubectl:1.30" }), ["hook-withdrawn-image error"]],
  ["no tag", () => hooked({ image: "mirror.test:5000/kubectl" }), ["hook-latest-image warning"]],
  ["root", () => hooked({ securityContext: { ...secure, runAsNonRoot: false } }), ["hook-not-restricted warning"]],
  ["a Job that always restarts", () => hooked({ pod: { restartPolicy: "Always" } }), ["hook-invalid error"]],
  ["the guard's Job above its limit", () => guarded.replace("cpu: 100m", "cpu: 2"), ["hook-invalid error"]],
  ["an invalid object that is no delete hook", () => asYaml(map("A", hookAt(0, "pre-install")), map("B")), []],
  ["an invalid post-delete ConfigMap", () => asYaml(map("A", hookAt(0, "post-delete"))), ["hook-invalid error"]],
  ["two hooks of one name", () => asYaml(map("a", hookAt(0)), map("a", hookAt(1))), [shared]],
  ["a hook and an ordinary object", () => asYaml(map("a", hookAt(0)), map("a", {}, "default")), [shared]],
  ["the same in two namespaces", () => asYaml(map("a", hookAt(0), "x"), map("a", {}, "y")), []],
  ["a hook that replaces an install hook", () => asYaml(map("a", hookAt(0)), map("a", hookAt(0, "pre-install"))), []],
  [
    "a hook that finds an install hook in its way",
    () =>
      asYaml(
        map("a", { ...hookAt(0), "helm.sh/hook-delete-policy": "hook-failed" }),
        map("a", hookAt(0, "pre-install")),
      ),
    [shared],
  ],
  [
    "only requests",
    () => hooked({ resources: { requests: { cpu: 1, memory: "1Gi" } } }),
    ["hook-no-resources warning"],
  ],
  [
    "limits on the pod",
    () => hooked({ resources: null, pod: { resources: { limits: { cpu: 1, memory: "1Gi" } } } }),
    [],
  ],
];

const lint = (text, config = {}, audit = undefined) =>
  findingsIn({ ...inspectRendered(text, "test", config), config, audit });

test.for(fixtures)("%s", ([, text, expected, audit]) => {
  expect(lint(text(), {}, audit).map(({ rule, severity }) => `${rule} ${severity}`)).toEqual(expected);
});

const widget = { apiVersion: "acme.io/v1", kind: "Widget", metadata: { name: "w" } };
const [, ...withoutCrd] = operator();
const upgrades = [
  ["a dropped CRD", operator(crd("widgets.acme.io", "Widget")), withoutCrd, ["upgrade-deletes-crd error"]],
  ["a dropped extension", [extension(), widget], [widget], ["upgrade-drops-extension error"]],
  ["a dropped extension that was kept", [extension({ annotations: keep }), widget], [widget], []],
  ["a narrowed extension", [extension()], [extension({ watchNamespace: "a" })], ["upgrade-drops-extension error"]],
  ["a widened extension", [extension({ watchNamespace: "a" })], [extension()], []],
  ["a dropped resource", [...operator(), widget], operator(), []],
  ["a dropped operator", [...operator(), widget], [operator()[0], widget], ["upgrade-drops-operator error"]],
  [
    "both at once",
    [...operator(), widget],
    [operator()[0]],
    ["upgrade-drops-operator error", "upgrade-strands-resource error"],
  ],
];

test.for(upgrades)("against the previous version, %s", ([, before, after, expected]) => {
  const [previous, next] = [before, after].map((objects) => inspectRendered(asYaml(objects), "test", {}));
  const findings = findingsIn({ ...next, config: {}, comparisons: [compare(previous.inventory, next.manifests)] });
  const found = findings.map(({ rule, severity }) => `${rule} ${severity}`);
  expect(found.filter((finding) => finding.startsWith("upgrade-"))).toEqual(expected);
});

test("every rule has a fixture, a remedy and its entry in the manual", async () => {
  const expected = [...fixtures.flatMap((fixture) => fixture[2]), ...upgrades.flatMap((upgrade) => upgrade[3])];
  const covered = new Set(expected.map((finding) => finding.split(" ")[0]));
  expect(lintRules.filter(({ id, remedy }) => !covered.has(id) || !remedy).map(({ id }) => id)).toEqual([]);
  await expect(rulesManual()).toMatchFileSnapshot("../../../docs/lint-rules.md");
});

test("no invalid hook trips another rule up", () => {
  const hooks = refused.map(([, object]) => ({
    ...object,
    metadata: { ...object.metadata, annotations: { ...object.metadata.annotations, ...hookAt(0) } },
  }));
  const findings = lint(asYaml(operator(), hooks));
  expect(findings.filter(({ rule }) => rule === "hook-invalid")).toHaveLength(refused.length);
});

test("the finding is worded more strongly when the release holds the operator's objects", () => {
  expect(lint(asYaml(operator()))[0].message).not.toContain("WILL hang");
  expect(
    lint(asYaml(operator(), { apiVersion: "acme.io/v1", kind: "Widget", metadata: { name: "w" } }))[0].message,
  ).toMatch(/holds 1 custom resource .* WILL hang/);
});

test("a suppression covers its rule and object alone", () => {
  const suppressed = (only) =>
    lint(asYaml(operator()), { lint: { ignore: [{ rule: "unguarded-operator", reason: "no finalizers", only }] } })[0]
      .suppressed;
  expect([suppressed(), suppressed("Deployment/op"), suppressed("other")]).toEqual([
    "no finalizers",
    "no finalizers",
    undefined,
  ]);
  expect(() => lint(asYaml(operator()), { lint: { ignore: [{ rule: "ungarded", reason: "x" }] } })).toThrow(/no rule/);
});
