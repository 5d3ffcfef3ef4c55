import type { FormatName } from "./formats.ts";
import { networkPolicyProblems, serviceProblems } from "./kinds/network.ts";
import { bindingProblems, roleProblems } from "./kinds/rbac.ts";
import { claimProblems, configMapProblems, secretProblems } from "./kinds/storage.ts";
import { barePodProblems, controllerProblems, cronJobProblems, jobProblems } from "./kinds/workloads.ts";
import type { Problem } from "./problem.ts";

export interface BuiltInKind {
  /** Those that Kubernetes still serves. */
  served: string[];
  /** Each earlier one, with the minor version of Kubernetes that no longer serves it. */
  removed?: Record<string, number>;
  clusterScoped?: boolean;
  /** A subdomain, unless given. */
  name?: FormatName;
  longestName?: number;
  /** Is given only an object whose fields have the right types. */
  check?(object: never): Problem[];
}

const core = { served: ["v1"] };
const stable = (group: string, removedIn: number): BuiltInKind => ({
  served: [`${group}/v1`],
  removed: { [`${group}/v1beta1`]: removedIn },
});
const global = (kind: BuiltInKind): BuiltInKind => ({ ...kind, clusterScoped: true });
const controller = {
  served: ["apps/v1"],
  removed: { "apps/v1beta1": 16, "apps/v1beta2": 16, "extensions/v1beta1": 16 },
  check: controllerProblems,
};
const rbac: BuiltInKind = { ...stable("rbac.authorization.k8s.io", 22), name: "pathSegment" };
const admission = "admissionregistration.k8s.io";

/** The removals are those of kubernetes.io/docs/reference/using-api/deprecation-guide. */
export const builtInKinds = new Map(
  Object.entries<BuiltInKind>({
    Pod: { ...core, check: barePodProblems },
    ConfigMap: { ...core, check: configMapProblems },
    Secret: { ...core, check: secretProblems },
    Service: { ...core, name: "serviceName", check: serviceProblems },
    PersistentVolumeClaim: { ...core, check: claimProblems },
    Namespace: global({ ...core, name: "label" }),
    Node: global(core),
    PersistentVolume: global(core),
    Binding: core,
    Endpoints: core,
    Event: { served: ["v1", "events.k8s.io/v1"], name: "pathSegment" },
    LimitRange: core,
    PodTemplate: core,
    ReplicationController: core,
    ResourceQuota: core,
    ServiceAccount: core,
    // Its name becomes a label of its pods, and a CronJob's a part of its Jobs' names.
    Job: { served: ["batch/v1"], longestName: 63, check: jobProblems },
    CronJob: { ...stable("batch", 25), longestName: 52, check: cronJobProblems },
    Deployment: controller,
    DaemonSet: controller,
    ReplicaSet: controller,
    StatefulSet: controller,
    ControllerRevision: { served: ["apps/v1"] },
    Role: { ...rbac, check: roleProblems },
    ClusterRole: global({ ...rbac, check: roleProblems }),
    RoleBinding: { ...rbac, check: bindingProblems },
    ClusterRoleBinding: global({ ...rbac, check: bindingProblems }),
    NetworkPolicy: {
      served: ["networking.k8s.io/v1"],
      removed: { "extensions/v1beta1": 16 },
      check: networkPolicyProblems,
    },
    Ingress: {
      served: ["networking.k8s.io/v1"],
      removed: { "networking.k8s.io/v1beta1": 22, "extensions/v1beta1": 22 },
    },
    IngressClass: global(stable("networking.k8s.io", 22)),
    EndpointSlice: stable("discovery.k8s.io", 25),
    PodDisruptionBudget: { ...stable("policy", 25), name: "pathSegment" },
    PodSecurityPolicy: global({ served: [], removed: { "policy/v1beta1": 25, "extensions/v1beta1": 16 } }),
    HorizontalPodAutoscaler: {
      served: ["autoscaling/v2", "autoscaling/v1"],
      removed: { "autoscaling/v2beta1": 25, "autoscaling/v2beta2": 26 },
    },
    Lease: stable("coordination.k8s.io", 22),
    PriorityClass: global(stable("scheduling.k8s.io", 22)),
    RuntimeClass: global(stable("node.k8s.io", 25)),
    StorageClass: global(stable("storage.k8s.io", 22)),
    CSIDriver: global({ ...stable("storage.k8s.io", 22), name: "pathSegment" }),
    CustomResourceDefinition: global(stable("apiextensions.k8s.io", 22)),
    APIService: global({ ...stable("apiregistration.k8s.io", 22), name: "pathSegment" }),
    MutatingWebhookConfiguration: global(stable(admission, 22)),
    ValidatingWebhookConfiguration: global(stable(admission, 22)),
    ValidatingAdmissionPolicy: global(stable(admission, 34)),
    ValidatingAdmissionPolicyBinding: global(stable(admission, 34)),
  }),
);
