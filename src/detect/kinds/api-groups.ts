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

const openShift = [
  "apiserver apps authorization autoscaling build cloudcredential config console helm image imageregistry.operator",
  "ingress.operator machine machineconfiguration monitoring network oauth operator project quota route",
  "samples.operator security template user",
].flatMap((line) => line.split(" "));

/**
 * APIs that many operators use or implement, and whose CRDs many charts ship as a convenience. Each has the names by
 * which its own project is known; a standard with many implementations has none.
 */
const shared: [group: RegExp, project?: RegExp][] = [
  [/^gateway\.networking\.(x-)?k8s\.io$|^inference\.networking\.|^multicluster\.x-k8s\.io$/],
  [/^wgpolicyk8s\.io$|^openreports\.io$|^objectbucket\.io$|\.smi-spec\.io$|^app\.k8s\.io$|^k8s\.cni\.cncf\.io$/],
  [/^topology\.node\.k8s\.io$|^policy\.networking\.k8s\.io$|^autoscaling\.x-k8s\.io$|^objectstorage\.k8s\.io$/],
  [new RegExp(`^(${openShift.join("|")})\\.openshift\\.io$|^operators\\.coreos\\.com$`)],
  [/^monitoring\.coreos\.com$/, /prometheus-operator|kube-prometheus/],
  // Its add-ons have its name at the start of theirs.
  [/^(acme\.)?cert-manager\.io$/, /cert-manager(-controller)?(-fips|-v?\d\S*)?([:@ ]|$)/],
  [/^(group)?snapshot\.storage\.k8s\.io$/, /snapshot-controller/],
  [/^autoscaling\.k8s\.io$/, /vpa|vertical-pod-autoscaler/],
  [/^externaldns\.k8s\.io$/, /external-dns/],
  [/^(authentication|config|extensions|networking|rbac|security|telemetry)\.istio\.io$/, /istiod|istio\/pilot/],
];

/** Whether `group` is a shared API that is not this workload's own. `identity` is its names and images. */
export function isSomeoneElses(group: string, identity: string): boolean {
  return shared.some(([pattern, project]) => pattern.test(group) && !project?.test(identity));
}

/** Whether `group` is a shared API, and this workload is of the project that it belongs to. */
export function isProjectOf(group: string, identity: string): boolean {
  return shared.some(([pattern, project]) => pattern.test(group) && project?.test(identity));
}

/** In the domain of a well-known project. Such a group may be that project's, or any other's that has settled there. */
export function liesInSharedDomain(group: string): boolean {
  return /\.(cert-manager|istio|openshift)\.io$/.test(group);
}

export function isCustomResource(manifest: Manifest): boolean {
  return !isBuiltInGroup(groupOf(manifest));
}
