export type Labels = Record<string, string>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
}

export interface ManagedFields {
  manager?: string;
  time?: string;
  subresource?: string;
  fieldsV1?: {
    "f:status"?: unknown;
    "f:metadata"?: Partial<Record<"f:annotations" | "f:finalizers", Record<string, unknown>>>;
  };
}

export interface Metadata {
  name: string;
  namespace?: string;
  generateName?: string;
  uid?: string;
  resourceVersion?: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Labels;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: ManagedFields[];
}

export interface KubeObject<Spec = unknown, Status = unknown> {
  apiVersion: string;
  kind: string;
  metadata: Metadata;
  spec?: Spec;
  status?: Status;
}

export interface ObjectName {
  kind: string;
  name: string;
  namespace?: string;
}

export interface NameWithFinalizers extends ObjectName {
  finalizers?: string[];
}

export interface ServiceName {
  namespace: string;
  name: string;
}

export interface Condition {
  type?: string;
  status?: string;
  reason?: string;
  message?: string;
}

export interface LabelSelector {
  matchLabels?: Labels;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

export interface Container {
  name: string;
  image?: string;
  command?: string[];
  args?: string[];
  env?: { name: string; value?: string; valueFrom?: { fieldRef?: { fieldPath?: string } } }[];
}

export interface PodSpec {
  serviceAccountName?: string;
  serviceAccount?: string;
  containers?: Container[];
  initContainers?: Container[];
}

export interface PodTemplate {
  metadata?: { labels?: Labels; annotations?: Labels };
  spec?: PodSpec;
}

export type Workload = KubeObject<
  { replicas?: number; selector?: LabelSelector; template?: PodTemplate },
  { readyReplicas?: number; numberReady?: number }
>;

export interface Subject {
  kind?: string;
  name?: string;
  namespace?: string;
}

/** Or a ClusterRoleBinding. */
export interface RoleBinding extends KubeObject {
  roleRef?: { kind?: string; name?: string };
  subjects?: Subject[];
}

export function displayName({ kind, name, namespace }: ObjectName): string {
  return `${kind} ${namespace ? `${namespace}/` : ""}${name}`;
}

export function nameOf({ kind, metadata }: KubeObject): ObjectName {
  return { kind, name: metadata.name, namespace: metadata.namespace };
}

/** `kafkas.kafka.strimzi.io` has the plural `kafkas` and the group `kafka.strimzi.io`; the core group is empty. */
export function splitResource(resource: string): { plural: string; group: string } {
  const [plural = "", ...group] = resource.split(".");
  return { plural, group: group.join(".") };
}
