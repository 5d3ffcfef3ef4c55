import { groupOf, type Manifest } from "../../model/manifest.ts";

const builtIn = new Set(
  [
    "admissionregistration apiextensions apiregistration auditregistration authentication authorization certificates",
    "coordination discovery events flowcontrol.apiserver internal.apiserver networking node rbac.authorization resource",
    "scheduling settings storage storagemigration metrics custom.metrics external.metrics",
  ].flatMap((line) => line.split(" ").map((name) => `${name}.k8s.io`)),
);

export function isBuiltInGroup(group: string): boolean {
  return !group.includes(".") || builtIn.has(group);
}

/**
 * APIs that many operators use or implement, and whose CRDs many charts ship as a convenience. Each has the words by
 * which its own project is known; a standard with many implementations has none.
 */
const shared: [RegExp, string[]][] = [
  [/^gateway\.networking\.(x-)?k8s\.io$|^inference\.networking\.|^multicluster\.x-k8s\.io$/, []],
  [/^wgpolicyk8s\.io$|^openreports\.io$|^objectbucket\.io$|\.smi-spec\.io$|^app\.k8s\.io$|^k8s\.cni\.cncf\.io$/, []],
  [/^topology\.node\.k8s\.io$|^policy\.networking\.k8s\.io$|^autoscaling\.x-k8s\.io$|^objectstorage\.k8s\.io$/, []],
  [/(^|\.)openshift\.io$|^operators\.coreos\.com$/, []],
  [/^monitoring\.coreos\.com$/, ["prometheus-operator", "kube-prometheus"]],
  [/(^|\.)cert-manager\.io$/, ["cert-manager"]],
  [/^(group)?snapshot\.storage\.k8s\.io$/, ["snapshot-controller"]],
  [/^autoscaling\.k8s\.io$/, ["vpa", "vertical-pod-autoscaler"]],
  [/^externaldns\.k8s\.io$/, ["external-dns"]],
  [/\.istio\.io$/, ["istiod", "istio/pilot"]],
];

/** Whether `group` is a shared API that is not this workload's own. `identity` is its names and images. */
export function isSomeoneElses(group: string, identity: string): boolean {
  return shared.some(([pattern, owners]) => pattern.test(group) && !owners.some((owner) => identity.includes(owner)));
}

export function isCustomResource(manifest: Manifest): boolean {
  return !isBuiltInGroup(groupOf(manifest));
}
