import { beforeEach, describe, expect, test, vi } from "vitest";
import { listReleases, readRelease } from "../../../src/helm/releases.ts";
import { ofRelease } from "../../support/decisions.ts";
import { fakeCluster, longAgo } from "../../support/fake-api/doctor.ts";
import { asYaml } from "../../support/manifests.ts";

vi.mock("../../../src/helm/releases.ts");
beforeEach(() => void listReleases.mockResolvedValue([]));

const deleted = { deletionTimestamp: longAgo };
const commands = (findings) => findings.flatMap(({ repair }) => repair.map((line) => line.replace(/^.*?: /, "")));
const removal = "helm finalizer-guard rescue --remove-finalizer demo.io/cleanup";

/** Namespace `ns` is the operator's and the release's. */
async function clusterWith(t, state, scope = "Namespaced") {
  const api = await fakeCluster(t);
  if (state !== "gone") api.addNamespace("ns", state === "terminating" && deleted, ["kubernetes"]);
  api.addNamespace("app");
  api.addCrd("things.demo.io", "Thing", { scope });
  return api;
}

describe("nothing is to be repaired or installed where nothing can be created", () => {
  test.for([
    ["open", {}, /^start the operator: kubectl scale --replicas=1 deployment op -n ns$/],
    ["open", deleted, /^start the operator/],
    ["terminating", {}, /^once they are being deleted, .* rescue --chart CHART -n app$/],
    ["terminating", deleted, /^run the operator again .* rescue --chart CHART -n app$/],
  ])(
    "a stopped operator in another namespace that is %s, for an object with %o",
    async ([state, metadata, first], t) => {
      const api = await clusterWith(t, state);
      api.addOperator("op", "demo.io", { replicas: 0 });
      api.addObject("demo.io", "Thing", { name: "a", namespace: "app", ...metadata });
      const [{ repair }] = await api.findings("app");
      expect(repair[0]).toMatch(first);
      expect(repair.join()).not.toContain("kubectl logs");
    },
  );

  test.for(["open", "terminating", "gone"])("webhooks whose namespace is %s", async (state, t) => {
    const api = await clusterWith(t, state);
    const clientConfig = { service: { namespace: "ns", name: "hooks" } };
    api.addCrd("olds.demo.io", "Old", { conversion: { strategy: "Webhook", webhook: { clientConfig } } });
    api.store.add({
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "ValidatingWebhookConfiguration",
      metadata: { name: "hooks" },
      webhooks: [{ name: "w", clientConfig, rules: [{ apiGroups: ["*"], resources: ["things"], operations: ["*"] }] }],
    });
    api.addObject("demo.io", "Thing", { name: "a", namespace: "app", ...deleted });
    const advice = (await api.findings()).flatMap(({ repair }) => repair).join("\n");
    expect([/bring its pods back/.test(advice), /install the op/.test(advice)]).toEqual(
      Array(2).fill(state === "open"),
    );
    expect(advice).toMatch(/kubectl delete validatingwebhookconfigurations\/hooks$.*kubectl patch crd olds/ms);
  });

  test.for(["open", "gone"])("a kept cluster-scoped object of a release whose namespace is %s", async (state, t) => {
    const api = await clusterWith(t, state, "Cluster");
    api.addObject("demo.io", "Thing", { name: "a", ...ofRelease() });
    expect((await api.findings("ns"))[0].repair[0]).toMatch(
      state === "open" ? /^install/ : /rescue --chart CHART -n ns$/,
    );
  });
});

test("a terminating CRD leads to the namespaces that hold its objects, and no further", async (t) => {
  const api = await clusterWith(t, "open");
  const crd = api.addCrd("things.demo.io", "Thing", ofRelease());
  api.addObject("demo.io", "Thing", { name: "a", namespace: "app", ...deleted });
  api.store.delete(crd);
  expect(commands(await api.findings("ns"))).toEqual([
    "helm finalizer-guard rescue --chart CHART -n app",
    `${removal} -n app`,
    "kubectl get things.demo.io -A",
  ]);
});

test("a namespace's cluster-scoped objects are those that its releases claim", async (t) => {
  const api = await clusterWith(t, "gone", "Cluster");
  api.addObject("demo.io", "Thing", { name: "ours", ...deleted, ...ofRelease() });
  api.addObject("demo.io", "Thing", { name: "by-hand", ...deleted });
  const [{ objects, repair }] = await api.findings("ns");
  expect([objects.map(({ name }) => name), repair.at(-1)]).toEqual([["ours"], expect.stringMatching(/ -n ns$/)]);
  expect(await api.findings("app")).toEqual([]);
});

test.for([
  ["metadata", { finalizers: ["other.org/hold"] }, []],
  ["spec", {}, ["other.org/hold"]],
])("a finalizer in a Namespace's %s is named, though no CRD leads to it", async ([, metadata, spec], t) => {
  const api = await fakeCluster(t);
  api.addNamespace("ns", { ...deleted, ...metadata }, spec);
  for (const findings of [await api.findings("ns"), await api.findings()]) {
    expect(findings).toMatchObject([{ cause: "namespace-finalizer", objects: [{ finalizers: ["other.org/hold"] }] }]);
    expect(commands(findings)).toEqual(["helm finalizer-guard rescue --remove-finalizer other.org/hold -n ns"]);
  }
});

test("--retired is offered once a running operator has left an object alone, and not while it reports a fault", async (t) => {
  const api = await clusterWith(t, "open");
  api.addOperator("op", "demo.io");
  const offered = async (metadata, rest) => {
    api.addObject("demo.io", "Thing", { name: "a", namespace: "app", ...metadata }, rest);
    return commands(await api.findings("app")).filter((command) => command.includes("rescue"));
  };
  expect(await offered(deleted)).toEqual([`${removal} --retired -n app`]);
  expect(await offered({ deletionTimestamp: new Date().toISOString() })).toEqual([]);
  expect(await offered(deleted, { status: { conditions: [{ type: "Ready", status: "False" }] } })).toEqual([]);
});

describe("a release that is left uninstalling", () => {
  const hook = (name, labels) => ({
    apiVersion: "batch/v1",
    kind: "Job",
    metadata: { name, namespace: "ns", labels, annotations: { "helm.sh/hook": "pre-delete" } },
  });
  const [own, guard] = [hook("bye"), hook("guard", { "app.kubernetes.io/name": "finalizer-guard" })];
  const thing = { apiVersion: "demo.io/v1", kind: "Thing", metadata: { name: "a" } };
  const [finish, rollBack] = ["helm finalizer-guard uninstall rel -n ns", "helm rollback rel 1 -n ns"];
  const advised = async (api, manifests, storedIn = "ns") => {
    listReleases.mockResolvedValue([{ name: "rel", namespace: "ns", revision: "1", status: "uninstalling" }]);
    readRelease.mockResolvedValue({ text: asYaml(manifests) });
    return commands((await api.findings(storedIn)).filter(({ cause }) => cause === "release-uninstalling"));
  };

  test.for([
    ["the chart's", [own, guard], own, `${finish} --no-hooks`],
    ["the guard's", [guard], guard, finish],
    ["the guard's, which Helm would run with the chart's", [own, guard], guard, `${finish} --no-hooks`],
  ])("by a hook that has no pod: %s", async ([, hooks, stuck, command], t) => {
    const api = await clusterWith(t, "open");
    api.store.add(stuck);
    expect(await advised(api, [thing, ...hooks])).toEqual([command, rollBack]);
  });

  test("under Flux, which has to skip the hook itself", async (t) => {
    const api = await clusterWith(t, "open");
    api.store.add(own);
    const labels = { "helm.toolkit.fluxcd.io/name": "app", "helm.toolkit.fluxcd.io/namespace": "flux" };
    expect(await advised(api, [{ ...thing, metadata: { name: "a", labels } }, own], "app")).toEqual([
      "helm finalizer-guard drain rel -n app",
      expect.stringMatching(/^kubectl patch helmrelease app -n flux .*"disableHooks":true/),
    ]);
  });

  test.for(["namespace is terminating", "CRD is terminating", "CRD is gone"])(
    "is not rolled back if its %s",
    async (fault, t) => {
      const api = await clusterWith(t, fault.startsWith("namespace") ? "terminating" : "open");
      if (fault === "CRD is terminating") api.store.delete(api.store.all("CustomResourceDefinition")[0]);
      expect(await advised(api, [fault === "CRD is gone" ? { ...thing, kind: "Lost" } : thing])).toEqual([finish]);
    },
  );
});
