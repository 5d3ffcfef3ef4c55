import { clusterRoleBindings, clusterRoles, crds, list, patch, remove } from "./cluster.ts";

const clusterScoped = [
  "validatingwebhookconfigurations.admissionregistration.k8s.io",
  "validatingadmissionpolicybindings.admissionregistration.k8s.io",
  "validatingadmissionpolicies.admissionregistration.k8s.io",
  clusterRoleBindings,
  clusterRoles,
];

/** Removes a scenario: its namespaces, and what bears its id outside them. */
export async function cleanUp(id, namespaces) {
  const mine = async (resource) =>
    (await list(resource)).filter(
      (object) =>
        JSON.stringify([
          object.metadata.name,
          object.metadata.annotations,
          object.spec?.paramKind,
          object.spec?.matchResources,
          object.subjects,
          !object.aggregationRule && object.rules,
        ]).includes(id) && !object.metadata.name.startsWith("system:"),
    );
  for (const resource of clusterScoped)
    for (const { metadata } of await mine(resource)) await remove(resource, undefined, metadata.name);
  for (const namespace of namespaces) {
    for (const { metadata } of await list("deployments.apps", namespace))
      await remove("deployments.apps", namespace, metadata.name);
  }
  for (const { metadata } of await mine(crds)) {
    // Without its finalizer a CRD goes at once, whatever its objects are waiting for.
    await remove(crds, undefined, metadata.name);
    await patch(crds, undefined, metadata.name, { metadata: { finalizers: null } }).catch(() => {});
  }
  for (const namespace of namespaces) await remove("namespaces", undefined, namespace);
}
