import { groupBy } from "../../collections.ts";
import { splitResource } from "../../model/kube-object.ts";
import { workloadOwners } from "../../olm/resources.ts";
import { instanceLabel } from "../names.ts";

/** What one policy of the namespace guard does not share with the others. */
export interface KindPolicy {
  /** Its name is made from this. */
  resource: string;
  /** The policy for carriers has none. It is given the variables `operators` and `homes` instead. */
  paramKind?: { apiVersion: string; kind: string };
  variables: { name: string; expression: string }[];
  excludeResourceRules: object[];
  /** Fields that take the place of the shared ones. */
  spec?: object;
}

/** A JSON string or list of strings is also a CEL literal. */
export const cel = JSON.stringify;

export const liftCommand = `kubectl delete validatingadmissionpolicybindings -l ${instanceLabel}=`;

/** How every denial ends. */
export const howToLift = `${cel(`. To lift this guard: ${liftCommand}`)} + string(variables.guard)`;

/**
 * What an operator needs, beginning with what a running pod misses least. Carriers go in this order, and guards of
 * different versions wait for each other for ever unless they agree on it.
 */
export const lifeSupport = [
  ...["deployments", "statefulsets", "daemonsets"].map((plural) => `${plural}.apps`),
  ...["persistentvolumeclaims", "services", "configmaps", "secrets"],
  // Without these a webhook dies, but only once its connection has idled.
  ...["endpoints", "endpointslices.discovery.k8s.io"],
  ...["networkpolicies.networking.k8s.io", "leases.coordination.k8s.io", "serviceaccounts", "replicasets.apps", "pods"],
  ...["roles", "rolebindings"].map((plural) => `${plural}.rbac.authorization.k8s.io`),
  // The garbage collector is let through, so what owns an operator's workload has to stay too.
  ...workloadOwners,
];

export const namespaceController = [
  "system:serviceaccount:kube-system:namespace-controller",
  "system:kube-controller-manager",
];

export function variablesOf(expressions: Record<string, string>): KindPolicy["variables"] {
  return Object.entries(expressions).map(([name, expression]) => ({ name, expression }));
}

export function deletesOf(resources: string[]): object[] {
  const byGroup = groupBy(resources.map(splitResource), ({ group }) => group);
  return [...byGroup].map(([group, members]) => ({
    apiGroups: [group],
    apiVersions: ["*"],
    operations: ["DELETE"],
    resources: members.map(({ plural }) => plural),
  }));
}
