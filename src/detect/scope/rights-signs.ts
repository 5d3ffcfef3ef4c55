import { splitResource } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import { allows, type Grant, rbacGroup } from "../../model/rbac.ts";
import { kindsNamedIn } from "../kinds/named-in-rules.ts";
import { bindingsOf, roleOf } from "../operators/rbac.ts";
import type { Harm } from "./data-sign.ts";
import { resourceNamesData } from "./words.ts";

/** What an operator creates it mostly owns, and the garbage collector deletes that without a right of the operator's. */
const makesOrDeletes = ["create", "delete", "deletecollection"];

const stores = [
  "persistentvolumeclaims",
  "persistentvolumes",
  "statefulsets.apps",
  "namespaces",
  "volumesnapshots.snapshot.storage.k8s.io",
  "volumesnapshotcontents.snapshot.storage.k8s.io",
  "volumegroupsnapshots.groupsnapshot.storage.k8s.io",
  "storageclasses.storage.k8s.io",
  "csidrivers.storage.k8s.io",
  "volumeattachments.storage.k8s.io",
  "nodes",
];

/** A generated password cannot be made again, and a CRD takes all its objects along. */
const lesserStores = ["secrets", "customresourcedefinitions.apiextensions.k8s.io"];

/** Kubernetes' own roles that only read, and one whose rules `grantsOf` knows. */
const knownRole =
  /^(view|cluster-admin|extension-apiserver-authentication-reader|system:(auth-delegator|discovery|basic-user))$/;

function rightOn(resources: string[], operator: string, grants: Grant[]): Harm | undefined {
  const resource = resources.find((one) => allows(grants, one, ...makesOrDeletes));
  return resource ? { type: "rights", operator, resource } : undefined;
}

export function storeRightOf(operator: string, grants: Grant[]): Harm | undefined {
  return rightOn(stores, operator, grants);
}

/** Rights that destroy at one remove: through another project's operator, inside a pod, or with others' credentials. */
export function indirectRightOf(operator: string, grants: Grant[], own: string[]): Harm | undefined {
  const ownGroups = own.map((resource) => splitResource(resource).group);
  const others = kindsNamedIn(grants).filter((resource) => {
    const { plural, group } = splitResource(resource);
    return !ownGroups.includes(group) && resourceNamesData(plural, group);
  });
  const powers = {
    exec: allows(grants, "pods/exec", "create", "get"),
    impersonate: ["serviceaccounts", "users", "groups"].some((who) => allows(grants, who, "impersonate")),
    escalate: ["roles", "clusterroles"].some((role) => allows(grants, `${role}.${rbacGroup}`, "escalate")),
    "read-secrets": allows(grants, "secrets", "get", "list", "watch"),
  };
  const power = (["exec", "impersonate", "escalate", "read-secrets"] as const).find((one) => powers[one]);
  return rightOn([...others, ...lesserStores], operator, grants) ?? (power && { type: "power", operator, power });
}

/** An object that the operator makes itself has no deployer, and so looks as if it was made by hand. */
export function recordsOf(operator: string, grants: Grant[], own: string[]): Harm | undefined {
  const resource = own.find((kind) => allows(grants, kind, "create"));
  return resource ? { type: "records", operator, resource } : undefined;
}

/** What lets an operator act outside the cluster on the word of a spec: credentials, or a program of its choice. */
export function reachOf(grants: Grant[]): string | undefined {
  const anyName = grants.map((grant) => ({ ...grant, resourceNames: [] }));
  if (allows(anyName, "secrets", "get", "list", "watch")) return "secrets";
  return ["jobs.batch", "cronjobs.batch", "pods", "daemonsets.apps"].find((one) => allows(grants, one, "create"));
}

/** A role that a workload is bound to, and whose rules the manifests do not hold. */
export function unknownRoleOf(workload: Manifest, manifests: Manifest[], releaseNamespace: string): string | undefined {
  return bindingsOf(workload, manifests, releaseNamespace)
    .filter((binding) => !roleOf(binding, manifests, releaseNamespace))
    .map(({ roleRef }) => String(roleRef?.name))
    .find((name) => !knownRole.test(name));
}
