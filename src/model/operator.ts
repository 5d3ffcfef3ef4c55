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
