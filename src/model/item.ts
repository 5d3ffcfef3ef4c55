import { isBuiltInFinalizer } from "./finalizer.ts";
import { type KubeObject, type Labels, type ObjectName, splitResource } from "./kube-object.ts";
import { fateOf, type KeepPolicy, keepPolicyOf, type Owner, ownerOf } from "./owner.ts";
import { type Reference, referencesOf } from "./references.ts";

/** What a drain remembers of a live object. Specs are dropped, so that memory does not grow with their size. */
export interface Item extends ObjectName {
  resource: string;
  apiVersion: string;
  uid: string;
  created: number;
  terminating: boolean;
  /** Without those that Kubernetes serves itself. */
  finalizers: string[];
  labels: Labels;
  /** UIDs, as `controller` is. */
  ownerReferences: string[];
  controller?: string;
  deployedBy?: Owner;
  keep?: KeepPolicy;
  /** It asks to be kept in a way that Helm will not honour. */
  keepIsVoid: boolean;
  generateName?: string;
  /** The field manager that wrote it first. */
  creator?: string;
  references: Reference[];
}

export function toItem(
  { resource, kind, apiVersion }: Pick<Item, "resource" | "kind" | "apiVersion">,
  object: KubeObject,
  ours?: Owner,
): Item {
  const { metadata } = object;
  const owners = metadata.ownerReferences ?? [];
  const deployedBy = ownerOf(splitResource(resource).group, kind, metadata);
  const writers = (metadata.managedFields ?? []).filter(({ subresource }) => !subresource);
  return {
    resource,
    kind,
    apiVersion,
    name: metadata.name,
    namespace: metadata.namespace,
    uid: metadata.uid ?? "",
    created: Date.parse(metadata.creationTimestamp ?? ""),
    terminating: metadata.deletionTimestamp !== undefined,
    finalizers: (metadata.finalizers ?? []).filter((finalizer) => !isBuiltInFinalizer(finalizer)),
    labels: metadata.labels ?? {},
    ownerReferences: owners.map(({ uid }) => uid),
    controller: owners.find(({ controller }) => controller)?.uid,
    deployedBy,
    keep: keepPolicyOf(metadata),
    keepIsVoid: fateOf(deployedBy, ours, metadata) === "maybe",
    generateName: metadata.generateName,
    creator: (writers.find(({ fieldsV1 }) => fieldsV1 && "f:spec" in fieldsV1) ?? writers[0])?.manager,
    references: referencesOf(object),
  };
}
