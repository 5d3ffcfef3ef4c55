import { expect, test } from "vitest";
import { guardsIn } from "../../src/guard/rendered-guard.ts";
import { clusterExtension, olmV1 } from "../support/extensions.ts";
import { ownTopic, topics } from "../support/fake-api/extension.ts";
import { ok, plugin, rendered, scratch, write } from "../support/tools.ts";

const chartOf = (extension, on = true) =>
  write(scratch(), {
    "Chart.yaml": "apiVersion: v2\nname: installer\nversion: 1.0.0\n",
    "values.yaml": `install: ${on}\n`,
    "templates/extension.yaml": `{{- if .Values.install }}
apiVersion: ${olmV1}/v1
kind: ClusterExtension
metadata: ${JSON.stringify(extension.metadata)}
spec: ${JSON.stringify(extension.spec)}
{{- end }}
`,
    "templates/topic.yaml": `# A topic\n${JSON.stringify(ownTopic)}\n`,
  });

const inspected = async (chart) => JSON.parse((await ok(plugin(["inspect", chart, "-o", "json"]))).stdout);

test("inspect takes the extension for an operator, and says that the CRDs go with it", async () => {
  const chart = chartOf(clusterExtension("ext", "olm-op", { watchNamespace: "team" }));
  expect(await inspected(chart)).toMatchObject({
    operators: [{ kind: "ClusterExtension", name: "ext", namespace: "olm-op", watch: "namespace" }],
    kinds: [],
    scope: "release",
  });
  expect((await ok(plugin(["inspect", chart]))).stdout).toContain("every object of those kinds in the cluster");
});

test.for([
  ["kept", { annotations: { "helm.sh/resource-policy": "keep" } }, true],
  ["switched off", {}, false],
])("an extension that is %s is no operator, and no kind that a guard would delete", async ([, metadata, on]) => {
  const { operators, kinds } = await inspected(chartOf(clusterExtension("ext", "olm-op", metadata), on));
  expect([operators, kinds.map(({ resource }) => resource)]).toEqual([[], [topics]]);
});

test("lint's advice leads to a guard that only reads OLM's objects", async () => {
  const chart = chartOf(clusterExtension("ext", "olm-op"));
  const before = await plugin(["lint", chart]);
  expect([before.exitCode, before.stdout]).toEqual([2, expect.stringContaining("--kind PLURAL.GROUP")]);
  expect(before.stdout).toContain(`kubectl get crd -l ${olmV1}/owner-kind=ClusterExtension,${olmV1}/owner-name=ext`);

  await ok(plugin(["inject", chart, "--kind", topics]));
  expect((await ok(plugin(["lint", chart]))).stdout).toContain("extension-takes-crds");
  const manifests = await rendered(chart, ["-n", "ns"]);
  const [{ plan }] = guardsIn(manifests);
  expect(plan.operators).toEqual([{ id: "extension-1", kind: "ClusterExtension", name: "ext", namespace: "olm-op" }]);
  expect([plan.visible, plan.policy.scope]).toEqual([undefined, "release"]);
  const rules = manifests.flatMap(({ rules = [] }) => rules).filter(({ apiGroups }) => /operator/.test(apiGroups[0]));
  expect(rules).toEqual([
    {
      apiGroups: [olmV1],
      resources: ["clusterextensionrevisions", "clusterextensions", "clusterobjectsets"],
      verbs: ["get", "list"],
    },
  ]);
});
