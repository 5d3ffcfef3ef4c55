// OLM v1's part, played from the source of operator-controller. The real one does not run here.
export const olmV1 = "olm.operatorframework.io";
export const extensionFinalizer = `${olmV1}/cleanup-unpack-cache`;
export const teardownFinalizer = `${olmV1}/teardown`;

export const clusterExtension = (name, namespace, { watchNamespace, ...metadata } = {}) => ({
  apiVersion: `${olmV1}/v1`,
  kind: "ClusterExtension",
  metadata: { name, ...metadata },
  spec: {
    namespace,
    source: { sourceType: "Catalog", catalog: { packageName: `${name}-package` } },
    ...(watchNamespace && { config: { configType: "Inline", inline: { watchNamespace } } }),
  },
});

const labelsFor = ({ metadata }) => ({
  [`${olmV1}/owner-kind`]: "ClusterExtension",
  [`${olmV1}/owner-name`]: metadata.name,
});

const controlledBy = ({ apiVersion, kind, metadata: { name, uid } }) => [
  { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true },
];

/** What the newer applier puts between an extension and its objects. */
export const objectSetOf = (extension, kind = "ClusterObjectSet") => ({
  apiVersion: `${olmV1}/v1`,
  kind,
  metadata: {
    name: `${extension.metadata.name}-1`,
    labels: labelsFor(extension),
    ownerReferences: controlledBy(extension),
    finalizers: [teardownFinalizer],
  },
});

/** A bundle's object as OLM installs it: through `objectSet`, or else with Helm. `migrated` has been through both. */
export function asInstalled(object, extension, { objectSet, migrated } = {}) {
  const { name, annotations } = object.metadata;
  const { namespace, config } = extension.spec;
  const ofHelm = (!objectSet || migrated) && {
    "meta.helm.sh/release-name": extension.metadata.name,
    "meta.helm.sh/release-namespace": namespace,
  };
  const spared = !objectSet && annotations?.["helm.sh/resource-policy"] === "keep";
  const metadata = {
    name,
    ...(!/^(Cluster|CustomResourceDefinition)/.test(object.kind) && { namespace }),
    labels: labelsFor(extension),
    annotations: { ...annotations, ...ofHelm },
    ownerReferences: spared ? [] : controlledBy(objectSet ?? extension),
  };
  if (object.kind !== "Deployment") return { ...object, metadata };
  const { template } = object.spec;
  const targets = { "olm.targetNamespaces": config?.inline.watchNamespace ?? "" };
  const pod = { ...template, metadata: { ...template.metadata, annotations: targets } };
  return { ...object, metadata, spec: { ...object.spec, template: pod } };
}
