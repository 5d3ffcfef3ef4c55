const kindsIn = (apiVersion, namespaced, names) =>
  names.split(" ").map((kind) => ({ apiVersion, kind, plural: `${kind.toLowerCase()}s`, namespaced }));

export const builtInKinds = [
  ...kindsIn("v1", false, "Namespace"),
  ...kindsIn("v1", true, "ConfigMap Event Pod Secret Service ServiceAccount PersistentVolumeClaim"),
  ...kindsIn("apps/v1", true, "DaemonSet Deployment StatefulSet"),
  ...kindsIn("batch/v1", true, "Job"),
  ...kindsIn("discovery.k8s.io/v1", true, "EndpointSlice"),
  ...kindsIn("rbac.authorization.k8s.io/v1", true, "Role RoleBinding"),
  ...kindsIn("rbac.authorization.k8s.io/v1", false, "ClusterRole ClusterRoleBinding"),
  ...kindsIn("apiextensions.k8s.io/v1", false, "CustomResourceDefinition"),
  ...kindsIn("admissionregistration.k8s.io/v1", false, "MutatingWebhookConfiguration ValidatingWebhookConfiguration"),
];

/** The fake converts nothing, so it serves a CRD's first version alone. */
export const kindOfCrd = ({ spec: { group, versions, names, scope } }) => ({
  apiVersion: `${group}/${versions[0].name}`,
  kind: names.kind,
  plural: names.plural,
  namespaced: scope === "Namespaced",
});

/** The discovery document at a path, if there is one. */
export function discover(kinds, path) {
  const apiVersion = path.replace(/^\/apis?\/?/, "");
  const served = kinds.filter((kind) => kind.apiVersion === apiVersion);
  if (served.length > 0) {
    const verbs = ["create", "delete", "get", "list", "patch"];
    return { resources: served.map(({ plural, kind, namespaced }) => ({ name: plural, kind, namespaced, verbs })) };
  }
  const versions = [...new Set(kinds.map((kind) => kind.apiVersion))].filter((one) => one.includes("/"));
  const groups = [...new Set(versions.map((one) => one.split("/")[0]))].map((name) => ({
    name,
    versions: versions
      .filter((one) => one.startsWith(`${name}/`))
      .map((groupVersion) => ({ groupVersion, version: groupVersion.split("/")[1] })),
  }));
  return path === "/apis" ? { groups } : groups.find(({ name }) => name === apiVersion);
}
