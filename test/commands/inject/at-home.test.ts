import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { followsOf } from "../../../src/commands/inject/templates/follows.ts";
import { takeInventory } from "../../../src/guard/inventory.ts";
import { isGuardObject } from "../../../src/guard/names.ts";
import { guardsIn } from "../../../src/guard/rendered-guard.ts";
import { asYaml, crd, identity, rule, workload } from "../../support/manifests.ts";
import { helms, ok, plugin, rendered, scratch, write } from "../../support/tools.ts";

const reconciles = [rule("demo.io", "topics topics/status")];
const operator = `{{- $namespace := .Values.place | default .Release.Namespace }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: op
  namespace: {{ $namespace }}
  labels: {{ merge (dict "app" "op" "tier" "control") .Values.extraLabels | toJson }}
spec:
  selector: {matchLabels: {tier: control}}
  template:
    spec:
      serviceAccountName: op
      priorityClassName: {{ quote .Values.priority }}
      imagePullSecrets: [{name: theirs}]
      containers: [{name: main, image: "{{ .Values.global.image.registry }}/demo/op:1"}]
{{- if .Values.ownNamespace }}
---
{apiVersion: v1, kind: Namespace, metadata: {name: {{ $namespace }}}}
{{- end }}
`;

let chart: string;
let said: string;
beforeAll(async () => {
  chart = write(scratch(), {
    "Chart.yaml": "apiVersion: v2\nname: demo\nversion: 1.0.0\n",
    "values.yaml":
      "global: {image: {registry: registry.example.com}}\nextraLabels: {}\nrbac: {create: true}\nroles: true\n",
    "crds/topics.yaml": asYaml(crd("topics.demo.io", "Topic")),
    "templates/operator.yaml": operator,
    "templates/rbac.yaml": `{{- if and .Values.rbac.create .Values.roles }}\n${asYaml(identity("op", reconciles))}{{- end }}\n`,
    // Helm renders this first. It stands in for a program that embeds Helm, which is built with no commit.
    "templates/finalizer-guard/z.yaml": `{{- if .Values.embedded }}{{ $_ := set $ "Capabilities" (dict "APIVersions" .Capabilities.APIVersions "KubeVersion" .Capabilities.KubeVersion "HelmVersion" (dict "Version" "v3.19" "GitCommit" "")) }}{{ end }}`,
  });
  said = (await ok(plugin(["inject", chart]))).stdout;
});

test("inject says what it follows", () => {
  expect(said).toMatch(/mirror that a user names in global.image.registry[\s\S]*With rbac.create=false, no rights/);
});

describe.for(helms)("Helm %i", (major) => {
  async function guard(values, ...args) {
    const file = join(write(scratch(), { "values.json": JSON.stringify(values) }), "values.json");
    const objects = (await rendered(chart, ["-f", file, ...args], { major })).filter(isGuardObject);
    const job = objects.find(({ kind }) => kind === "Job");
    const { spec: pod, metadata } = job.spec.template;
    return { objects, job, pod, podLabels: metadata.labels, container: pod.containers[0], ...guardsIn(objects)[0] };
  }
  const registry = (name) => ({ global: { image: { registry: name } } });

  test.for([
    ["the chart's usual registry", {}, "docker.io"],
    ["a mirror", registry("mirror.test/all"), "mirror.test/all"],
    ["a public registry", registry("ghcr.io"), "docker.io"],
    ["one of the guard's own", { ...registry("a.test"), finalizerGuard: { image: { registry: "b.test" } } }, "b.test"],
  ])("with %s the image comes from where it is", async ([, values, from]) => {
    expect((await guard(values)).container.image.split("/library/node:")[0]).toBe(from);
  });

  test("the hook lives where the operator does, with its labels, priority class and pull secrets", async () => {
    const values = { place: "far", priority: "high", extraLabels: { team: "a", "app.kubernetes.io/name": "op" } };
    const { objects, pod, podLabels, plan } = await guard(values);
    // An upgrade that switches the operator off can look only in the release's namespace.
    const apart = objects.filter(({ metadata }) => !["far", undefined].includes(metadata.namespace));
    expect(apart).toMatchObject([{ metadata: { namespace: "ns", name: expect.stringMatching(/-revision$/) } }]);
    expect(objects.filter(({ metadata }) => metadata.labels.team !== "a")).toEqual([]);
    // With `tier`, the operator's ReplicaSet and its Services would select the hook's pod.
    expect([podLabels.team, podLabels.tier, podLabels.app]).toEqual(["a", undefined, undefined]);
    expect(pod).toMatchObject({ priorityClassName: "high", imagePullSecrets: [{ name: "theirs" }] });
    expect([plan.release.namespace, plan.hook.namespace]).toEqual(["ns", "far"]);

    const inChartsOwn = await guard({ ...values, ownNamespace: true });
    expect([inChartsOwn.job.metadata.namespace, inChartsOwn.pod.imagePullSecrets]).toEqual(["ns", undefined]);
  });

  test.for([
    ["its switch", { rbac: { create: false } }, "op"],
    ["a switch of any name", { roles: false }, "op"],
    ["an account for the hook", { roles: false, finalizerGuard: { rbac: { serviceAccountName: "mine" } } }, "mine"],
  ])("a chart with its RBAC off, and %s, gets none from the guard", async ([, values, account]) => {
    const { objects, pod, plan } = await guard(values);
    expect(new Set(objects.map(({ kind }) => kind))).toEqual(new Set(["ConfigMap", "Job"]));
    expect([pod.serviceAccountName, plan.hook.borrowed]).toEqual([account, account === "op" || undefined]);
  });

  test("the guard's own rbac.create outweighs the chart's", async () => {
    const { objects } = await guard({ rbac: { create: false }, finalizerGuard: { rbac: { create: true } } });
    expect(objects.map(({ kind }) => kind)).toContain("ClusterRoleBinding");
  });

  test("values are joined with defaults that values.yaml does not show, and a request raises its limit", async () => {
    const resources = { requests: { memory: "0.5Gi", cpu: "200m" } };
    const { container } = await guard({ finalizerGuard: { resources, securityContext: { capabilities: null } } });
    expect(container.resources).toEqual({ ...resources, limits: { memory: "0.5Gi", cpu: "1" } });
    expect(container.securityContext).toEqual({ allowPrivilegeEscalation: false, readOnlyRootFilesystem: true });
  });

  test("only Helm's own CLI is asked for the log", async () => {
    const policy = async (embedded) =>
      (await guard({ embedded })).job.metadata.annotations["helm.sh/hook-output-log-policy"];
    expect([await policy(false), await policy(true)]).toEqual(["hook-succeeded,hook-failed", undefined]);
  });

  test("Argo CD finds no cluster-scoped hook, and no hook at all unless it is to drain", async () => {
    // As its controller/hook.go reads the annotation.
    const hooksIn = ({ objects }) =>
      new Set(
        objects
          .filter(({ metadata }) => metadata.annotations?.["helm.sh/hook"] === "pre-delete")
          .map(({ kind }) => kind),
      );
    const namespaced = new Set(["ServiceAccount", "ConfigMap", "Role", "RoleBinding", "Job"]);
    const asArgoCd = ["--api-versions", "v1/ConfigMap"];
    expect([hooksIn(await guard({})), hooksIn(await guard({}, ...asArgoCd))]).toEqual([namespaced, new Set()]);
    const draining = await guard({ finalizerGuard: { argocd: true } }, ...asArgoCd);
    expect(hooksIn(draining)).toEqual(namespaced);
    expect(draining.objects.find(({ kind }) => kind === "ClusterRole").metadata.annotations).toBeUndefined();
  });

  test("on OpenShift the pod starts whether or not its namespace assigns a user", async () => {
    const user = async (place) => {
      const { securityContext } = (await guard({ place }, "--api-versions", "security.openshift.io/v1")).pod;
      return [securityContext.runAsUser, securityContext.runAsNonRoot];
    };
    expect([await user("project"), await user("kube-system")]).toEqual([
      [undefined, undefined],
      [65532, true],
    ]);
  });
});

test.for([
  [{ defaultImageRegistry: "quay.io" }, [{ value: "defaultImageRegistry", unless: "quay.io" }]],
  [{ global: { cattle: { systemDefaultRegistry: "" } } }, [{ value: "global.cattle.systemDefaultRegistry" }]],
  [
    { image: { registry: null }, hub: "quay.io/demo" },
    [{ value: "hub", unless: "quay.io/demo" }, { value: "image.registry" }],
  ],
  [
    { op: { image: { registry: "quay.io", repository: "demo/op" } } },
    [{ value: "op.image.registry", unless: "quay.io" }],
  ],
  [{ proxy: { image: { registry: "quay.io", repository: "other/proxy" } } }, undefined],
  [{ schemaRegistry: "", registry: { enabled: true }, global: { registry: "https://npm.test" } }, undefined],
])("among the values %j, a mirror is named by %j", ([values, expected]) => {
  const objects = [crd("topics.demo.io", "Topic"), workload("op", { container: { image: "quay.io/demo/op:1" } })];
  const manifests = [...objects, ...identity("op", reconciles)].map((one) => ({
    ...one,
    source: "a/templates/a.yaml",
  }));
  const text = () => Buffer.from(stringify(values));
  const source = {
    prefix: "",
    dependencies: [],
    files: new Map(["values.yaml", "templates/a.yaml"].map((file) => [file, text])),
  };
  expect(followsOf(takeInventory(manifests, { releaseNamespace: "ns" }), [source]).registry).toEqual(expected);
});
