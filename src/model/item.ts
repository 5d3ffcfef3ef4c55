import { isBuiltInFinalizer } from "./finalizer.ts";
import { type KubeObject, type Labels, type ObjectName, splitResource } from "./kube-object.ts";
import { fateOf, keepOf, markOf } from "./owner.ts";
import { type Reference, referencesOf } from "./references.ts";

/** What a drain remembers of a live object. Specs are dropped, so that memory does not grow with their size. */
export interface Item extends ObjectName {
  resource: string;
  uid: string;
  created: number;
  terminating: boolean;
  /** Without those that Kubernetes serves itself. */
  finalizers: string[];
  labels: Labels;
  ownerReferences: string[];
  controller?: string;
  mark?: string;
  keep?: string;
  /** It asks to be kept in a way that Helm will not honour. */
  keepIsVoid: boolean;
  generateName?: string;
  /** The field manager that wrote it first. */
  creator?: string;
  references: Reference[];
}

export function toItem(
  { resource, kind }: { resource: string; kind: string },
  object: KubeObject,
  ourMark: string,
): Item {
  const { metadata } = object;
  const owners = metadata.ownerReferences ?? [];
  const mark = markOf(splitResource(resource).group, kind, metadata);
  const writers = (metadata.managedFields ?? []).filter(({ subresource }) => !subresource);
  return {
    resource,
    kind,
    name: metadata.name,
    namespace: metadata.namespace,
    uid: metadata.uid ?? "",
    created: Date.parse(metadata.creationTimestamp ?? ""),
    terminating: metadata.deletionTimestamp !== undefined,
    finalizers: (metadata.finalizers ?? []).filter((finalizer) => !isBuiltInFinalizer(finalizer)),
    labels: metadata.labels ?? {},
    ownerReferences: owners.map(({ uid }) => uid),
    controller: owners.find(({ controller }) => controller)?.uid,
    mark,
    keep: keepOf(metadata),
    keepIsVoid: fateOf(mark, ourMark, metadata) === "maybe",
    generateName: metadata.generateName,
    creator: (writers.find(({ fieldsV1 }) => fieldsV1 && "f:spec" in fieldsV1) ?? writers[0])?.manager,
    references: referencesOf(object),
  };
}
