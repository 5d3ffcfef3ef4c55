import type { LabelSelector, ObjectName } from "./kube-object.ts";
import type { Owner } from "./owner.ts";
import type { ReleaseRecord } from "./record.ts";

export const planVersion = 2;

/** Helm's own default. */
export const defaultTimeoutSeconds = 300;

/** From the narrowest. */
export const scopes = ["release", "namespace", "cluster"] as const;
export type Scope = (typeof scopes)[number];

export interface ReleaseName {
  name: string;
  namespace: string;
}

/** As the user types it, and unique in a cluster. */
export function fullNameOf({ name, namespace }: ReleaseName): string {
  return `${namespace}/${name}`;
}

export function sameRelease(one: ReleaseName, other: ReleaseName): boolean {
  return one.name === other.name && one.namespace === other.namespace;
}

export interface Policy {
  scope: Scope;
  purge: boolean;
  includeOlder: boolean;
  onStrand: "abort" | "warn";
  /** In the hook, so that a failed `--atomic` install over older objects rolls back. */
  olderOnlyWarns: boolean;
  dryRun: boolean;
  timeoutSeconds: number;
  /** Of the objects that the release does not own, only those that match may be deleted. */
  selector?: LabelSelector;
  /** What a deleted object owns stays, as with `helm uninstall --cascade=orphan`. */
  orphan?: boolean;
}

export interface PlannedOperator extends ObjectName {
  id: string;
  namespace: string;
  /** Where its roles are bound. Absent means everywhere. */
  namespaces?: string[];
  /** Set if this is no workload, but the object by which a package manager installs one: see `olm/`. */
  package?: string;
  /** Its workload may not be read, and is taken to be running. */
  unread?: boolean;
  /** Never stored: OLM v1 made the workload, so it is the deployer's who deployed its ClusterExtension. */
  installedFor?: { deployedBy?: Owner };
}

export interface PlannedKind {
  resource: string;
  /** `own`: only the release's own objects are deleted. `excluded`: none is, but they can block. */
  role: "managed" | "own" | "excluded";
  /** Ids of the operators that serve it. */
  operators: string[];
  /** Kinds that must wait for this one, by the configuration or the catalog. */
  before?: string[];
  /** Kinds that its schema refers to. */
  refersTo?: string[];
  /** Kinds that it is named after. This weak sign counts only for objects with a finalizer. */
  namedAfter?: string[];
  storedVersion?: string;
  /** Its operator is no part of the release, and stays. The role is then never `managed`. */
  external?: boolean;
}

/** A kind that is not the operator's, on which it puts finalizers. Only the release's own objects of it are deleted. */
export interface Carrier {
  resource: string;
  /** Prefixes of the operator's finalizers, beyond those in the domain of its own API groups. */
  finalizers?: string[];
  /** The operator may update it, and nothing more shows that it sets finalizers there. */
  guessed?: boolean;
  /** The operator has no API group and no known prefix, so only live objects can tell its finalizers. */
  unnamed?: boolean;
  /** Kinds that must wait for this one, by the configuration or the catalog. */
  before?: string[];
  /** An object of this kind sets the finalizer, as a prefix and its own name, and takes it off when it goes. */
  heldBy?: string;
}

/** For each served kind, the namespaces in which an account may list and delete it. "" is the whole cluster. */
export interface Rights extends Record<"list" | "delete", Record<string, string[]>> {
  /** It sees too little to delete more than what the record lists; `annotated` also needs Helm's annotations on that. */
  only?: "recorded" | "annotated";
}

/** All that a drain needs. It is stored in every guarded release, so a change in meaning needs a new version. */
export interface Plan {
  version: typeof planVersion;
  release: ReleaseName;
  operators: PlannedOperator[];
  kinds: PlannedKind[];
  carriers: Carrier[];
  record: ReleaseRecord;
  /** When the release was first installed, in milliseconds since the epoch. Absent means when its operator came. */
  since?: number;
  /** The kinds among which to look for what goes with an object. Absent means every kind. */
  related?: string[];
  /** What the operator may write and the hook may not list: a kind, `*.group`, `*.*` for any, or `other namespaces`. */
  unlisted?: string[];
  /** The namespaces that may be read. Absent means the whole cluster. */
  visible?: string[];
  /** Never stored: the hook finds them out if its account is borrowed. Absent means that none may be lacking. */
  rights?: Rights;
  /** Never stored: before an upgrade, the UIDs of the objects that are in its way. No other is deleted. */
  only?: string[];
  /** Never stored: a namespace that the user wants deleted with all in it. */
  emptied?: string;
  policy: Policy;
}

/** What the chart's templates write beside the engine. */
export interface HookPlan extends Plan {
  hook: {
    /** Where the Job, its ConfigMaps and its account lie. Absent means the release's namespace. */
    namespace?: string;
    standDown: string;
    start: string;
    argocd: boolean;
    revision: number;
    installing: boolean;
    /** A workload in an operator's place, of a kind that the engine cannot follow. */
    lostOperator: string;
    /** The RoleBindings and the ClusterRoleBinding that give the Job its rights. Absent if the guard made none. */
    bindings?: { name: string; namespaces: string[]; cluster: boolean };
    /** The Job runs as the operator's own account, or as `default`, and so may lack any right. */
    borrowed?: boolean;
  };
}

export function hookNamespace({ hook, release }: HookPlan): string {
  return hook.namespace ?? release.namespace;
}
