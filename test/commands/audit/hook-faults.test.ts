import { expect, test } from "vitest";
import { describeHookFault, storedHookFaults } from "../../../src/commands/audit/hook-faults.ts";
import { releaseTarget } from "../../../src/commands/drain/target.ts";
import { asYaml } from "../../support/manifests.ts";
import { releasedChart } from "../../support/released.ts";
import { rendered } from "../../support/tools.ts";

function faultsOf(...manifests) {
  const text = asYaml(...manifests.map(({ source: _, ...object }) => object));
  const target = releaseTarget({ name: "rel", namespace: "ns", targetNamespace: "ns", text, crds: "", files: [] });
  return storedHookFaults(target).map((fault) => `${fault.stops ? "stops" : "warns"}: ${describeHookFault(fault)}`);
}

const named = (kind, name, annotations) => ({ apiVersion: "v1", kind, metadata: { name, annotations } });
const job = (event, { image = "example.com/bye:1", ...pod } = {}) => ({
  ...named("Job", "bye", { "helm.sh/hook": event }),
  apiVersion: "batch/v1",
  spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "c", image }], ...pod } } },
});
const mounting = (configMap) => ({ volumes: [{ name: "v", configMap }] });
const late = { "helm.sh/hook": "pre-delete", "helm.sh/hook-weight": "1" };

test.for([
  ["a sound hook", [job("pre-delete")]],
  ["a withdrawn image", [job("pre-delete", { image: "bitnami/kubectl:1.30" })], /^stops: .*Job bye uses bitnami/],
  ["an image that was not withdrawn", [job("pre-delete", { image: "bitnami/kubectl:latest" })], /^warns/],
  ["a hook of another event", [job("post-install", { image: "bitnami/kubectl:1.30" })]],
  ["an account that only the cluster can show", [job("pre-delete", { serviceAccountName: "a" })]],
  [
    "the release's account, before its delete",
    [named("ServiceAccount", "a"), job("pre-delete", { serviceAccountName: "a" })],
  ],
  [
    "and after it",
    [named("ServiceAccount", "a"), job("post-delete", { serviceAccountName: "a" })],
    /^stops: .*gone by then/,
  ],
  [
    "an account that comes late",
    [named("ServiceAccount", "a", late), job("pre-delete", { serviceAccountName: "a" })],
    /^stops: .*runs before/,
  ],
  [
    "a script that has gone",
    [named("ConfigMap", "s"), job("post-delete", mounting({ name: "s" }))],
    /^stops: .*needs ConfigMap ns\/s/,
  ],
  ["an optional one", [named("ConfigMap", "s"), job("post-delete", mounting({ name: "s", optional: true }))]],
  ["a namespace that has gone", [named("Namespace", "ns"), job("post-delete")], /^stops: .*needs Namespace ns/],
  ["an invalid Job", [job("pre-delete", { restartPolicy: "Always" })], /^stops: .*restartPolicy/],
  ["a field that Helm 3 drops", [job("pre-delete", { misspelt: 1 })], /^warns: .*misspelt/],
])("%s", ([, manifests, expected]) => {
  expect(faultsOf(...manifests)).toEqual(expected ? [expect.stringMatching(expected)] : []);
});

test("a guard of the first format warns, and under Flux stops the uninstall", async () => {
  const manifests = await rendered(releasedChart("guarded").chart);
  const old = expect.stringMatching(/^warns: .*earlier version of the plugin/);
  expect(faultsOf(...manifests)).toEqual([old]);
  const flux = { "helm.toolkit.fluxcd.io/name": "app", "helm.toolkit.fluxcd.io/namespace": "flux" };
  for (const { metadata } of manifests) metadata.labels = { ...metadata.labels, ...flux };
  expect(faultsOf(...manifests)).toEqual([expect.stringMatching(/^stops: .*crashes Flux/), old]);
});
