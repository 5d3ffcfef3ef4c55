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
  /** The namespaces that it watches. Absent means all. */
  reach?: string[];
  podLabels: Labels;
  app?: string;
  /** Equal for two installs of one operator, whatever their names and versions. */
  program: string;
}

export function reaches({ reach }: Operator, namespace: string | undefined): boolean {
  return !reach || !namespace || reach.includes(namespace);
}
