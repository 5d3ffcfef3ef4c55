import { expect, test } from "vitest";
import { examine } from "../../src/commands/doctor/doctor.ts";
import { planRemoval } from "../../src/commands/rescue/remove-finalizer.ts";
import { finalizerTest, isBuiltInFinalizer } from "../../src/model/finalizer.ts";
import { decide, object } from "../support/decisions.ts";
import { fakeReleaseFor } from "../support/fake-api/release.ts";
import { identity, rule, workload } from "../support/manifests.ts";

const onSnapshot = "snapshot.storage.kubernetes.io/volumesnapshot-bound-protection";
const onClaim = "snapshot.storage.kubernetes.io/pvc-as-source-protection";
const snapshots = "volumesnapshots.snapshot.storage.k8s.io";
const terminating = (finalizer) => ({ name: "a", deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [finalizer] });

test.for([
  "customresourcecleanup.apiextensions.k8s.io",
  "foregroundDeletion",
  "kubernetes.io/pvc-protection",
  "batch.kubernetes.io/job-tracking",
  "service.kubernetes.io/load-balancer-cleanup",
  "resource.kubernetes.io/delete-protection",
  "dra.k8s.io/delete-protection",
])("%s is Kubernetes' own: no reason to drain, and never removed", async (finalizer, t) => {
  expect(decide([object("Topic", "t", { finalizers: [finalizer] })]).verdicts).toEqual({ t: "leave" });
  const { client } = await fakeReleaseFor(t);
  await expect(planRemoval(client, finalizer, undefined)).rejects.toThrow("Kubernetes itself serves");
});

test.for([
  onSnapshot,
  "groupsnapshot.storage.kubernetes.io/volumegroupsnapshot-bound-protection",
  "external-provisioner.volume.kubernetes.io/finalizer",
  "kubernetes.io/made-up-by-an-operator",
  "networking.k8s.io.example.com/cleanup",
])("%s can hang like any other", async (finalizer, t) => {
  expect(isBuiltInFinalizer(finalizer)).toBe(false);
  expect(decide([object("Topic", "t", { finalizers: [finalizer] })]).verdicts).toEqual({ t: "delete" });
  const api = await fakeReleaseFor(t);
  api.add("Topic", "a", terminating(finalizer));
  expect((await planRemoval(api.client, finalizer, "ns")).objects).toHaveLength(1);
});

const addClaim = (api, finalizer) =>
  api.store.add({
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { namespace: "ns", ...terminating(finalizer) },
  });

test("one that a later Kubernetes may put on its own kinds is not removed either", async (t) => {
  const api = await fakeReleaseFor(t);
  addClaim(api, "kubernetes.io/later");
  await expect(planRemoval(api.client, "kubernetes.io/later", "ns")).rejects.toThrow("Kubernetes itself serves");
});

test("an operator's finalizers are those of its project, and none of Kubernetes'", () => {
  const isOf = (resource) => finalizerTest({ kinds: [{ resource, role: "managed" }] }, new Set());
  expect(isOf(snapshots)(onClaim)).toBe(true);
  expect(isOf("volumepopulators.populator.storage.k8s.io")(onClaim)).toBe(false);
  expect(isOf("gateways.gateway.networking.k8s.io")("networking.k8s.io/service-cidr-finalizer")).toBe(false);
});

test("a claim waits for the snapshot controller: doctor misses it, and rescue yields to it", async (t) => {
  const api = await fakeReleaseFor(t);
  api.addCrd(snapshots, "VolumeSnapshot");
  addClaim(api, onClaim);
  const { diagnoses } = await examine(api.client, "ns");
  expect(diagnoses.map(({ cause }) => cause)).toEqual([{ type: "operator-gone", finalizer: onClaim }]);
  expect((await planRemoval(api.client, onClaim, "ns")).objects).toHaveLength(1);

  const rules = [rule("snapshot.storage.k8s.io", "volumesnapshots"), rule("", "persistentvolumeclaims")];
  for (const manifest of identity("csi", rules)) api.store.add(manifest);
  api.store.add({ ...workload("csi"), metadata: { name: "csi", namespace: "ns" }, status: { readyReplicas: 1 } });
  await expect(planRemoval(api.client, onClaim, "ns")).rejects.toThrow("Deployment ns/csi is running");
});
