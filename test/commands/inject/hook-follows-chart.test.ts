import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { groupBy } from "../../../src/collections.ts";
import { operatorsOf } from "../../../src/commands/drain/engine-plan.ts";
import { recordOf, releaseTarget } from "../../../src/commands/drain/target.ts";
import { takeInventory } from "../../../src/guard/inventory.ts";
import { isGuardObject } from "../../../src/guard/names.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { parseManifests } from "../../../src/helm/parse-manifests.ts";
import { fileOf } from "../../../src/model/manifest-source.ts";
import { corpus, corpusFolder } from "../../support/corpus.ts";
import { asYaml, crd, identity, rule, workload } from "../../support/manifests.ts";
import { helm, helms, ok, plugin, scratch, write } from "../../support/tools.ts";

const chartOf = (name, files) =>
  write(scratch(), { "Chart.yaml": `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`, ...files });
const fromValues = (key) => `{{- range .Values.${key} }}\n---\n{{ toYaml . }}\n{{- end }}\n`;
const essence = (operators) =>
  operators.map(({ kind, name, namespace, namespaces }) => [kind, name, namespace, namespaces?.toSorted()]).sort();

/** What the templates make of a render, and what the TypeScript makes of it. */
async function bothViews(chart, values, major = 4) {
  const file = join(write(scratch(), { "values.json": JSON.stringify(values) }), "values.json");
  const { stdout } = await ok(helm(major, ["template", "rel", chart, "-n", "ns", "--include-crds", "-f", file]));
  const manifests = parseManifests(stdout);
  const [{ plan }] = guardsIn(manifests);
  return { plan, manifests, detected: operatorsOf(takeInventory(manifests, { releaseNamespace: "ns" })) };
}

const reconciles = [rule("demo.io", "topics topics/status")];
const role = (name, rules, more) =>
  identity("op", rules, more)
    .slice(1)
    .map((object) => ({
      ...object,
      metadata: { ...object.metadata, name },
      ...(object.roleRef && { roleRef: { ...object.roleRef, name } }),
    }));
const local = role("local", reconciles, { role: "Role" });
const bound = (name, subjects) => ({ ...role(name, [])[1], ...(subjects && { subjects }) });
const labelled = (labels) => ({ ...role("part", reconciles)[0], metadata: { name: "part", labels } });
const aggregating = (selector) => role("whole", undefined, { aggregationRule: { clusterRoleSelectors: [selector] } });

let chart: string;
beforeAll(async () => {
  chart = chartOf("demo", {
    "crds/topics.yaml": asYaml(crd("topics.demo.io", "Topic")),
    "templates/operator.yaml": fromValues("operator"),
    "templates/rbac.yaml": fromValues("rbac"),
    "templates/other.yaml": fromValues("other"),
    "templates/optional.yaml": fromValues("optional"),
    "values.yaml": `operator: ${JSON.stringify([workload("op")])}\nrbac: ${JSON.stringify(local)}\n`,
  });
  await ok(plugin(["inject", chart]));
  rmSync(join(chart, "templates/optional.yaml"));
});

describe.for(helms)("Helm %i", (major) => {
  test.for([
    ["a rule on */scale", role("x", [rule("*", "*/scale")]), ["ns"]],
    ["a rule on the status alone", role("x", [rule("demo.io", "topics/status")]), ["ns"]],
    ["a rule on another kind of the group", role("x", [rule("demo.io", "others")]), ["ns"]],
    ["a rule on one object", role("x", [{ ...reconciles[0], resourceNames: ["one"] }]), ["ns"]],
    ["a rule that may not list", role("x", [rule("demo.io", "topics", "get update")]), ["ns"]],
    [
      "a role of another account of that name",
      [role("x", reconciles)[0], bound("x", [{ kind: "ServiceAccount", name: "op", namespace: "far" }])],
      ["ns"],
    ],
    [
      "an aggregation that selects nothing",
      [...aggregating({ matchLabels: { a: "b" } }), labelled({ a: "c" })],
      ["ns"],
    ],
    ["the built-in role view", [bound("view")], ["ns"]],
    [
      "a binding in another namespace",
      local.map((object) => ({ ...object, metadata: { name: "local", namespace: "far" } })),
      ["far", "ns"],
    ],
    ["a wildcard", role("x", [rule("*", "*", "*")])],
    ["cluster-admin", [bound("cluster-admin")]],
    [
      "a binding to its namespace's group",
      [role("x", reconciles)[0], bound("x", [{ kind: "Group", name: "system:serviceaccounts:ns" }])],
    ],
    [
      "an aggregation",
      [...aggregating({ matchExpressions: [{ key: "a", operator: "Exists" }] }), labelled({ a: "c" })],
    ],
    [
      "what aggregates to edit, through admin",
      [bound("admin"), labelled({ "rbac.authorization.k8s.io/aggregate-to-edit": "true" })],
    ],
  ])("templates and TypeScript agree on %s, in a file that was empty at inject", async ([, other, namespaces]) => {
    const { plan, detected } = await bothViews(chart, { other }, major);
    expect([essence(plan.operators), essence(detected)]).toEqual(
      Array(2).fill([["Deployment", "op", "ns", namespaces]]),
    );
  });

  test.for([
    [
      "moves to another file",
      { operator: [], other: [workload("edge", { kind: "DaemonSet", account: "op" })] },
      ["edge"],
    ],
    [
      "moves with its roles",
      {
        operator: [],
        rbac: [],
        other: [workload("new", { container: { name: "new" } }), ...identity("new", reconciles)],
      },
      ["new"],
    ],
    ["gets a second", { other: [workload("two"), ...identity("two", reconciles)] }, ["op", "two"]],
    ["gets a webhook", { other: [workload("op-webhook", { account: "op" })] }, ["op"]],
  ])("the plan follows an operator that %s", async ([, values, names]) => {
    const { plan, detected } = await bothViews(chart, values, major);
    expect([plan.operators.map(({ name }) => name), essence(plan.operators)]).toEqual([names, essence(detected)]);
    expect(plan.kinds[0].operators).toEqual(expect.arrayContaining(plan.operators.map(({ id }) => id)));
  });

  test("with no roles to go by, it finds a moved operator by its names, and says what it cannot see", async () => {
    const other = [workload("edge", { kind: "DaemonSet", container: { name: "edge" } })];
    const { plan } = await bothViews(chart, { operator: [], rbac: [], other }, major);
    expect(plan).toMatchObject({ operators: [{ name: "edge" }], unlisted: ["other namespaces"] });
  });

  test("it names a workload of an unknown kind in the operator's place", async () => {
    const operator = [{ ...workload("op", { kind: "Rollout" }), apiVersion: "argoproj.io/v1alpha1" }];
    expect((await bothViews(chart, { operator }, major)).plan).toMatchObject({
      operators: [],
      hook: { lostOperator: "Rollout op" },
    });
  });

  test("the hook may list the objects of every CRD that Helm deletes", async () => {
    const { manifests } = await bothViews(chart, { other: [crd("pools.other.io", "Pool")] }, major);
    const { rules } = manifests.find((object) => isGuardObject(object) && object.kind === "ClusterRole");
    expect(rules).toContainEqual({ apiGroups: ["other.io"], resources: ["pools"], verbs: ["list"] });
  });

  test("the hook's record of a revision is Helm's", async () => {
    const keep = { "helm.sh/resource-policy": "keep" };
    const topic = (name, annotations) => ({ apiVersion: "demo.io/v1", kind: "Topic", metadata: { name, annotations } });
    const other = [
      crd("pools.demo.io", "Pool"),
      crd("users.demo.io", "User", { annotations: keep }),
      topic("hook", { "helm.sh/hook": "post-install" }),
      { apiVersion: "v1", kind: "List", items: [topic("listed", keep)] },
      { apiVersion: "v1", kind: "Namespace", metadata: { name: "made" } },
    ];
    const { plan, manifests } = await bothViews(chart, { other }, major);
    const helms = recordOf({
      ...releaseTarget({ text: "", crds: "", targetNamespace: "ns" }),
      manifests: manifests.filter((one) => !isGuardObject(one)),
    });
    for (const as of ["deleted", "kept", "hook"]) expect(plan.record[as].toSorted()).toEqual(helms[as].toSorted());
    expect([helms.deleted.length, helms.kept.length, helms.hook.length]).toEqual([6, 1, 1]);
  });
});

test("lint tells of a template that was added since inject", async () => {
  const copy = chartOf("demo", {
    "crds/topics.yaml": asYaml(crd("topics.demo.io", "Topic")),
    "templates/all.yaml": asYaml(workload("op"), local),
  });
  await ok(plugin(["inject", copy]));
  expect((await plugin(["lint", copy])).stdout).not.toContain("guard-stale");
  write(copy, { "templates/topic.yaml": asYaml({ apiVersion: "demo.io/v1", kind: "Topic", metadata: { name: "x" } }) });
  expect((await plugin(["lint", copy])).stdout).toContain("error [guard-stale]");
  const { stdout: input } = await ok(helm(4, ["template", copy, "--include-crds"]));
  expect((await plugin(["lint", "-"], { input })).stdout).toContain("The guard does not see every Topic");
});

test.skipIf(!corpusFolder)(
  "templates and TypeScript agree on every operator of the corpus",
  { timeout: 600_000 },
  async () => {
    let compared = 0;
    for (const { name, text } of corpus()) {
      const manifests = parseManifests(text, false);
      if (takeInventory(manifests, { releaseNamespace: "ns" }).operators.every(({ kind }) => kind === "Subscription"))
        continue;
      const flat = (manifest) =>
        fileOf(manifest).replace(
          /^(charts\/[^/]+\/)*(crds|templates)\/(.*)/,
          (_, sub = "", folder, rest) => `${folder}/${(sub + rest).replaceAll("/", "-")}.yaml`,
        );
      const files = [...groupBy(manifests, flat)].map(([file, objects]) => [
        file,
        asYaml(objects.map(({ source, ...object }) => object)).replaceAll("{{", "\\u007b\\u007b"),
      ]);
      const copy = chartOf(name, Object.fromEntries(files));
      await ok(plugin(["inject", copy, "--force"]));
      const { plan, detected } = await bothViews(copy, {});
      expect(essence(plan.operators), name).toEqual(essence(detected));
      compared += detected.length;
    }
    expect(compared).toBeGreaterThan(24);
  },
);

test("a subchart that was off at inject makes the hook say that it could not look", async () => {
  const copy = chartOf("demo", {
    "Chart.yaml":
      "apiVersion: v2\nname: demo\nversion: 1.0.0\ndependencies: [{name: sub, version: 1.0.0, condition: sub.wanted}]\n",
    "values.yaml": "sub: {wanted: false}\n",
    "crds/topics.yaml": asYaml(crd("topics.demo.io", "Topic")),
    "templates/all.yaml": asYaml(workload("op"), local),
    "charts/sub/Chart.yaml": "apiVersion: v2\nname: sub\nversion: 1.0.0\n",
    "charts/sub/templates/all.yaml": asYaml(workload("sub")),
  });
  await ok(plugin(["inject", copy]));
  const unlisted = async (wanted) => (await bothViews(copy, { sub: { wanted } })).plan.unlisted;
  expect([await unlisted(false), await unlisted(true)]).toEqual([[], ["*.*"]]);
});
