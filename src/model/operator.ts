import type { Labels, ObjectName } from "./kube-object.ts";
import type { Owner } from "./owner.ts";

/** An operator's workload, as it runs in the cluster. */
export interface Operator extends ObjectName {
  id: string;
  namespace: string;
  uid: string;
  created: number;
  deployedBy?: Owner;
  ready: boolean;
  /** It is scaled to zero or being deleted, so waiting would not make it ready. */
  stopped: boolean;
  /** The namespaces that it watches. Absent means all. */
  reach?: string[];
  podLabels: Labels;
  /** Equal for two installs of one operator, whatever their names and versions. */
  program: string;
  /** Set if the plan does not name it, and it was found by its rights on this one kind. */
  serves?: { resource: string; everywhere: boolean };
  /** The UIDs of what an earlier run with `--cascade=orphan` has kept. */
  orphans?: ReadonlySet<string>;
}

/** A second install: a workload with rights on one of the kinds, which this uninstall does not remove. */
export interface Peer extends Operator {
  /** Why no object can be left to it. It still spares what it may serve. */
  doubt?: "leaving" | "unproven";
  /** Set if it is no copy of our operator, but another one that shares a kind with it. */
  sibling?: Sibling;
}

/** What tells our operator from a sibling. */
export interface Sibling {
  /** Its rights are those of an operator, and not just of a console. */
  proven?: boolean;
  /** It may not update some kind that our operator may. */
  hasFewerKinds: boolean;
  /** The API groups that only our operator serves. */
  ourGroups: string[];
  /** The words that only one side has in the names of its chart, containers and images. */
  ourWords: string[];
  theirWords: string[];
  /** Where our operator runs. */
  ourNamespaces: string[];
}

/** On an operator's workload while a client removes it: until when that holds. */
export const leavingAnnotation = "finalizer-guard/leaving-until";

/** On an operator's workload, which outlives every run that can be repeated: its `orphans`, with commas between. */
export const orphansAnnotation = "finalizer-guard/orphans";

/** On a guard's Job: the release that it removes. */
export const releaseAnnotation = "finalizer-guard/release";

export function reaches({ reach }: Operator, namespace: string | undefined): boolean {
  return !reach || !namespace || reach.includes(namespace);
}
