import type { Plan } from "./plan.ts";

/**
 * All that Kubernetes has had since 1.19, each under the name of its constant there. A domain proves nothing: the
 * snapshot controller and the CSI sidecars use kubernetes.io too, and charts install and remove them.
 */
const builtIn = [
  "orphan", // FinalizerOrphanDependents
  "foregroundDeletion", // FinalizerDeleteDependents
  "kubernetes", // FinalizerKubernetes
  "customresourcecleanup.apiextensions.k8s.io", // CustomResourceCleanupFinalizer
  "kubernetes.io/pv-protection", // PVProtectionFinalizer
  "kubernetes.io/pvc-protection", // PVCProtectionFinalizer
  "kubernetes.io/vac-protection", // VACProtectionFinalizer
  "kubernetes.io/pv-controller", // PVDeletionInTreeProtectionFinalizer
  "batch.kubernetes.io/job-tracking", // JobTrackingFinalizer
  "service.kubernetes.io/load-balancer-cleanup", // LoadBalancerCleanupFinalizer
  "networking.k8s.io/service-cidr-finalizer", // ServiceCIDRProtectionFinalizer
  "networking.k8s.io/cluster-cidr-finalizer", // clusterCIDRFinalizer, gone with its alpha API
  "scheduling.k8s.io/podgroup-protection", // PodGroupProtectionFinalizer
  "resource.kubernetes.io/delete-protection", // Finalizer, in the resource API
  "dra.k8s.io/delete-protection", // the same, under its earlier name
];

/** Kubernetes serves these itself, so they never depend on an operator. */
export function isBuiltInFinalizer(finalizer: string): boolean {
  return builtIn.includes(finalizer);
}

/** The last two labels of a group's or a key's domain: `strimzi.io` for `kafka.strimzi.io` and `strimzi.io/cluster`. */
export function domainOf(name: string): string {
  // The snapshot controller has its kinds under k8s.io, and its finalizers under kubernetes.io.
  if (/^[^/]*snapshot\.storage\.(k8s|kubernetes)\.io(\/|$)/.test(name)) return "snapshot.storage.k8s.io";
  const labels = (name.split("/")[0] ?? "").split(".");
  // Many projects share these suffixes, so one more label is needed to tell them apart.
  const shared =
    /(^|\.)(k8s\.io|x-k8s\.io|k8s-sigs\.io|kubernetes\.io|openshift\.io|coreos\.com|github\.io|example\.com)$/;
  return labels.slice(shared.test(labels.join(".")) ? -3 : -2).join(".");
}

/** Tells the operator's finalizers on any object: seen on its kinds, in their domain, or with a known prefix. */
export function finalizerTest(
  { kinds }: Plan,
  seen: ReadonlySet<string>,
  prefixes: string[] = [],
): (name: string) => boolean {
  const domains = kinds.filter(({ role }) => role === "managed").map(({ resource }) => domainOf(resource));
  return (name) =>
    !isBuiltInFinalizer(name) &&
    (seen.has(name) || domains.includes(domainOf(name)) || prefixes.some((prefix) => name.startsWith(prefix)));
}
