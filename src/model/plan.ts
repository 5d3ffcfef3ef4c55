import type { LabelSelector, ObjectName } from "./kube-object.ts";

export const planVersion = 1;

/** Helm's own default. */
export const defaultTimeoutSeconds = 300;

/** From the narrowest. */
export const scopes = ["release", "namespace", "cluster"] as const;
export type Scope = (typeof scopes)[number];

/** Whether Helm deletes something. `maybe` blocks as `goes` does, but never widens the scope. */
export type Fate = "stays" | "maybe" | "goes";

export interface ReleaseName {
  name: string;
  namespace: string;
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
}

export interface PlannedOperator extends ObjectName {
  id: string;
  namespace: string;
  /** Where its roles are bound. Absent means everywhere. */
  namespaces?: string[];
  /** Set if this is no workload, but the object by which a package manager installs one: see `olm/`. */
  package?: string;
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
  /** What happens to its CRD. Unless `Plan.exact`, the live CRD overrules this. */
  crd: Fate;
}

/** A kind that is not the operator's, on which it puts finalizers. These objects are never deleted. */
export interface Carrier {
  resource: string;
  /** Prefixes of the operator's finalizers, beyond those in the domain of its own API groups. */
  finalizers?: string[];
}

/** All that a drain needs. It is stored in every guarded release, so a change in meaning needs a new version. */
export interface Plan {
  version: typeof planVersion;
  release: ReleaseName;
  operators: PlannedOperator[];
  kinds: PlannedKind[];
  carriers: Carrier[];
  /** Objects that are the release's although they have no ownership metadata: its hooks, or all of a plain manifest. */
  unmarked: ObjectName[];
  /** The namespaces that may be read. Absent means the whole cluster. */
  visible?: string[];
  /** Present when the plan was made from the stored manifest, which settles what Helm deletes. */
  exact?: { namespaces: string[] };
  policy: Policy;
}

/** What the chart's templates write beside the engine. */
export interface HookPlan extends Plan {
  hook: { standDown: string; argocd: boolean; revision: number };
}
