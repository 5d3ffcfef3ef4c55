import { isBuiltInFinalizer } from "./finalizer.ts";
import { type KubeObject, type Labels, type ObjectName, type OwnerReference, splitResource } from "./kube-object.ts";
import { groupsNamedIn } from "./named-groups.ts";
import { type Reference, referencesOf } from "./order/references.ts";
import { isHookObject, type KeepPolicy, keepPolicyOf, type Owner, ownerOf } from "./owner.ts";
import { crdGroup } from "./record.ts";

/** What a drain remembers of a live object. Specs are dropped, so that memory does not grow with their size. */
export interface Item extends ObjectName {
  resource: string;
  apiVersion: string;
  uid: string;
  resourceVersion?: string;
  created: number;
  terminating: boolean;
  /** Without those that Kubernetes serves itself. */
  finalizers: string[];
  labels: Labels;
  ownerReferences: OwnerReference[];
  /** Its UID. */
  controller?: string;
  deployedBy?: Owner;
  keep?: KeepPolicy;
  /** A Helm hook made it. */
  hook: boolean;
  /** The operator has no part in it, and it is here since it may go with something. Then all its finalizers count. */
  bystander?: boolean;
  generateName?: string;
  /** The field manager that wrote it first. */
  creator?: string;
  references: Reference[];
  /** The API groups that its spec names. */
  namedGroups?: string[];
}

export function toItem(
  { resource, kind, apiVersion }: Pick<Item, "resource" | "kind" | "apiVersion">,
  object: KubeObject,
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
    resourceVersion: metadata.resourceVersion,
    created: Date.parse(metadata.creationTimestamp ?? ""),
    terminating: metadata.deletionTimestamp !== undefined,
    finalizers: (metadata.finalizers ?? []).filter((finalizer) => !isBuiltInFinalizer(finalizer)),
    labels: metadata.labels ?? {},
    ownerReferences: owners,
    controller: owners.find(({ controller }) => controller)?.uid,
    deployedBy,
    keep: keepPolicyOf(metadata),
    hook: isHookObject(metadata),
    generateName: metadata.generateName,
    creator: (writers.find(({ fieldsV1 }) => fieldsV1 && "f:spec" in fieldsV1) ?? writers[0])?.manager,
    references: referencesOf(object),
    namedGroups: groupsNamedIn(object.spec),
  };
}

/** An object that takes others along, and stays until they are gone. */
export function holderKindOf({ resource }: Pick<Item, "resource">): Holder | undefined {
  if (resource === "namespaces") return "namespace";
  return resource === `customresourcedefinitions.${crdGroup}` ? "crd" : undefined;
}

/** What takes an object along when it is deleted, without an owner reference. */
export type Holder = "crd" | "namespace";

/** Its deletion takes someone's work, and so is worth waiting for. */
export function isHeld(item: Item): boolean {
  return item.finalizers.length > 0 || holderKindOf(item) !== undefined;
}

/** OLM v1 has installed it, for an extension that lies outside its namespace. */
export function isOfExtension({ ownerReferences }: Pick<Item, "ownerReferences">): boolean {
  return ownerReferences.some(({ apiVersion }) => apiVersion?.startsWith("olm.operatorframework.io/"));
}

/** An operator stops working without it. */
export function isLifeSupport({ kind }: Item): boolean {
  return /^(Namespace|ServiceAccount|(Cluster)?Role(Binding)?)$/.test(kind);
}
