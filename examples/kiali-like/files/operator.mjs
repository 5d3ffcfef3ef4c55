// Each Console gets a ClusterRole. No owner reference can tie that to a namespaced object, so a finalizer removes it.
import { create, finalizing, remove } from "./controller.mjs";

const roles = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
const roleOf = ({ metadata }) => `console.${metadata.namespace}.${metadata.name}`;

await finalizing({
  apiVersion: "kiali-like.example.com/v1",
  plural: "consoles",
  finalizer: "kiali-like.example.com/finalizer",
  setUp: (object) => create(roles, { metadata: { name: roleOf(object), labels: { "made-by": "kiali-like" } } }),
  cleanUp: (object) => remove(`${roles}/${roleOf(object)}`),
});
