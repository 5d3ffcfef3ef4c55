import { randomUUID } from "node:crypto";
import { toSighting } from "../../src/commands/verify/footprint/sighting.ts";

export const home = "verify-0a1b2c3d";

const groups = {
  Widget: "acme.io",
  ClusterRole: "rbac.authorization.k8s.io",
  ClusterRoleBinding: "rbac.authorization.k8s.io",
  CustomResourceDefinition: "apiextensions.k8s.io",
  Lease: "coordination.k8s.io",
};

export const apiVersionOf = (kind) => (groups[kind] ? `${groups[kind]}/v1` : "v1");

/** An object as `verify` sees it. `by` is the field manager that created it, and `finalizers` has the one that set each. */
export function seen(kind, path, { by, finalizers = {}, owners = [], created = "2030-01-01T00:00:00Z", ...more } = {}) {
  const [name, namespace] = path.split("/").reverse();
  const managedFields = [
    ...(by ? [{ manager: by, fieldsV1: { "f:spec": {} } }] : []),
    ...Object.entries(finalizers).map(([finalizer, manager]) => ({
      manager,
      fieldsV1: { "f:metadata": { "f:finalizers": { [`v:"${finalizer}"`]: {} } } },
    })),
  ];
  const metadata = {
    name,
    namespace,
    uid: randomUUID(),
    creationTimestamp: created,
    finalizers: Object.keys(finalizers),
    ownerReferences: owners.map(({ uid }) => ({ uid })),
    managedFields,
    ...more,
  };
  const resource = [`${kind.toLowerCase()}s`, ...(groups[kind] ? [groups[kind]] : [])].join(".");
  return toSighting({ kind: { resource, kind, apiVersion: apiVersionOf(kind) }, object: { metadata } });
}
