import { expect, test } from "vitest";
import { makeEnginePlan } from "../../../src/commands/drain/engine-plan.ts";
import { recordOf, releaseTarget } from "../../../src/commands/drain/target.ts";
import { fakeReleaseFor } from "../../support/fake-api/release.ts";
import { asYaml, crd, identity, rule, workload } from "../../support/manifests.ts";

const keep = { "helm.sh/resource-policy": "keep" };
const topic = (name, annotations) => ({ apiVersion: "demo.io/v1", kind: "Topic", metadata: { name, annotations } });
const stored = (more) =>
  releaseTarget({ name: "rel", namespace: "records", targetNamespace: "ns", text: "", crds: "", files: [], ...more });

test("what Helm deletes is told by its place in the record and a document's top, never by a comment", () => {
  const text = [
    `# Source: chart/crds/topics.yaml\n${JSON.stringify(crd("topics.demo.io", "Topic"))}\n`,
    asYaml(topic("kept", keep), topic("hook", { "helm.sh/hook": "post-install" })),
    asYaml({ apiVersion: "v1", kind: "List", items: [topic("listed", keep)] }),
  ].join("");
  const crds = `# Source: chart/templates/pools.yaml\n${JSON.stringify(crd("pools.demo.io", "Pool"))}\n`;
  expect(recordOf(stored({ text, crds }))).toEqual({
    source: "helm",
    deleted: ["apiextensions.k8s.io/CustomResourceDefinition/ns/topics.demo.io", "demo.io/Topic/ns/listed"],
    kept: ["demo.io/Topic/ns/kept"],
    hook: ["demo.io/Topic/ns/hook"],
  });
});

const chart = {
  text: asYaml(workload("op"), identity("op", [rule("demo.io", "topics topics/status pools pools/status")])),
  crds: asYaml(crd("topics.demo.io", "Topic"), crd("pools.demo.io", "Pool")),
};
const team = { key: "team", operator: "In", values: ["a"] };
const facts = { plan: { kinds: [{ resource: "pools.demo.io", role: "excluded" }], carriers: [] } };
const poolsExcluded = { kinds: [{ resource: "pools.demo.io", role: "excluded" }, { role: "managed" }] };

test.for([
  ["nothing", {}, { policy: { scope: "namespace", dryRun: false } }],
  [
    "values, with the hook off",
    { values: { finalizerGuard: { enabled: false, scope: "release", dryRun: "true" } } },
    { policy: { scope: "release", dryRun: true } },
  ],
  [
    "a subchart's values",
    { values: { sub: { finalizerGuard: { scope: "release", selector: { matchLabels: { team: "a" } } } } } },
    { policy: { scope: "release", selector: { matchExpressions: [team] } } },
  ],
  [
    "a subchart's wider scope",
    { values: { sub: { finalizerGuard: { scope: "cluster" } } } },
    { policy: { scope: "namespace" } },
  ],
  [
    "a misspelt value",
    { values: { finalizerGuard: { scope: "cluster", dryrun: true } } },
    { policy: { scope: "release" } },
  ],
  [
    "a selector that YAML misread",
    {
      values: {
        finalizerGuard: { selector: { matchExpressions: [{ key: "protected", operator: "NotIn", values: [true] }] } },
      },
    },
    {
      policy: {
        scope: "release",
        selector: { matchExpressions: [{ operator: "Exists" }, { operator: "DoesNotExist" }] },
      },
    },
  ],
  [
    "the guard's template",
    { files: [JSON.stringify({ ...facts, defaults: { scope: "release" } })] },
    { ...poolsExcluded, policy: { scope: "release" } },
  ],
  [
    "the configuration",
    { files: ["", "scope: release\nkinds: {exclude: [pools.demo.io]}"] },
    { ...poolsExcluded, policy: { scope: "release" } },
  ],
  [
    "the note of a subchart's guard",
    { text: `${chart.text}---\n# finalizer-guard is off. Its choices: ${JSON.stringify(facts)}\n` },
    poolsExcluded,
  ],
])("the plan for a release that stores %s", async ([, more, plan], t) => {
  const { client } = await fakeReleaseFor(t);
  expect((await makeEnginePlan(client, stored({ ...chart, ...more }), {})).plan).toMatchObject(plan);
});
