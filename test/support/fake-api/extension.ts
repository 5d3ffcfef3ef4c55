import { releaseTarget } from "../../../src/commands/drain/target.ts";
import { ofRelease } from "../decisions.ts";
import { asInstalled, clusterExtension, extensionFinalizer, objectSetOf, olmV1 } from "../extensions.ts";
import { asYaml, crd, identity, rule, workload } from "../manifests.ts";

export const topics = "topics.demo.io";
export const ownTopic = { apiVersion: "demo.io/v1", kind: "Topic", metadata: { name: "own" } };

/** The release `rel` in `ns`, with these manifests. */
export const releaseOf = (manifests, status = "deployed") =>
  releaseTarget({
    name: "rel",
    namespace: "ns",
    targetNamespace: "ns",
    status,
    firstDeployed: 0,
    text: asYaml(manifests),
    crds: "",
    files: [],
  });

/**
 * Has OLM install an operator of Topics for an extension of the release, on a `fakeRelease`. `setKind` is that of the
 * newer applier's object set. `crdAnnotations` are the bundle's, and `live` is the extension's metadata in the cluster.
 */
export function installExtension(api, given = {}) {
  const { name = "ext", namespace = "olm-op", watchNamespace, setKind, migrated, crdAnnotations, live } = given;
  const { rules = [rule("demo.io", "topics topics/status")] } = given;
  const { store } = api;
  store.delete(api.operator);
  for (const kind of ["ClusterExtension", setKind ?? "ClusterObjectSet"])
    api.addCrd(`${kind.toLowerCase()}s.${olmV1}`, kind, { scope: "Cluster" });
  const manifest = clusterExtension(name, namespace, { watchNamespace });
  const metadata = { name, creationTimestamp: "2026-01-01", finalizers: [extensionFinalizer], ...ofRelease(), ...live };
  const extension = store.add({ ...manifest, metadata });
  const objectSet = setKind && store.add(objectSetOf(extension, setKind));
  const install = (object) => store.add(asInstalled(object, extension, { objectSet, migrated }));
  const definition = install(
    crd(topics, "Topic", { annotations: crdAnnotations, spec: { size: { type: "integer" } } }),
  );
  const [account, role, binding] = identity("manager", rules);
  for (const object of [account, role, { ...binding, subjects: [{ ...binding.subjects[0], namespace }] }])
    install(object);
  const deployment = install({ ...workload("manager"), status: { readyReplicas: 1 } });
  // Kubernetes copies a Deployment's annotations to its ReplicaSet, and not its labels. The fake has no such kind.
  const { uid, annotations } = deployment.metadata;
  const ownerReferences = [{ apiVersion: "apps/v1", kind: "Deployment", name: "manager", uid, controller: true }];
  store.add({ apiVersion: "v1", kind: "Pod", metadata: { name: "copy", namespace, annotations, ownerReferences } });
  return { manifest, extension, objectSet, definition, deployment };
}
