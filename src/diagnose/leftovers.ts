import type { ServedKind } from "../kube/discovery.ts";
import type { ListedObject } from "../kube/scan.ts";
import {
  type KubeObject,
  type OwnerReference,
  type RoleBinding,
  type ServiceName,
  splitResource,
} from "../model/kube-object.ts";
import { listOf } from "../model/manifest.ts";
import { isSomeoneElse, keepPolicyOf, type Owner, ownerOf } from "../model/owner.ts";
import type { WebhookConfiguration } from "./webhooks.ts";

export type LeftoverReason =
  | { type: "binds-removed-account" | "calls-removed-service"; name: string }
  | { type: "has-finalizer"; finalizer: string };

/** Why a leftover is not provably the operator's own. */
export type Doubt =
  | { type: "serves-others" | "kept" | "older" | "would-hang" | "shared-between-installs" }
  | { type: "other-deployer"; owner: Owner }
  | { type: "has-owner-reference"; reference: OwnerReference }
  | { type: "written-by-hand"; manager: string };

/** Something that outlived its operator. Without a doubt, `--prune` deletes it. */
export interface Leftover<Reason = LeftoverReason> extends ListedObject {
  reason: Reason;
  doubt?: Doubt;
}

/** What went with the operator, each as `namespace/name`. */
export interface Removed {
  accounts: string[];
  services: string[];
  /** When the release came. What is older its operator cannot have made. */
  since: number;
  ours?: Owner;
}

/** The kinds that can point at an account or a Service. */
export const pointingKinds = [
  "rolebindings.rbac.authorization.k8s.io",
  "clusterrolebindings.rbac.authorization.k8s.io",
  "validatingwebhookconfigurations.admissionregistration.k8s.io",
  "mutatingwebhookconfigurations.admissionregistration.k8s.io",
  "apiservices.apiregistration.k8s.io",
];

/** The object as a leftover, if it points at something that went. */
export function leftoverOf(kind: ServedKind, object: KubeObject, gone: Removed): Leftover | undefined {
  const isBinding = kind.kind.endsWith("RoleBinding");
  const pointers = pointersOf(kind, object);
  const dead = pointers.filter((name) => (isBinding ? gone.accounts : gone.services).includes(name));
  const [name] = dead;
  if (!name) return undefined;
  const reason = { type: isBinding ? "binds-removed-account" : "calls-removed-service", name } as const;
  const doubt: Doubt | undefined =
    dead.length < pointers.length ? { type: "serves-others" } : doubtAbout(kind, object, gone);
  return { kind, object: { ...object, apiVersion: kind.apiVersion, kind: kind.kind }, reason, doubt };
}

/** The accounts that a binding names, or the Services that the API server calls, each as `namespace/name`. */
export function pointersOf({ kind }: ServedKind, object: KubeObject): string[] {
  return kind.endsWith("RoleBinding") ? accountsOf(object) : servicesOf(object);
}

function accountsOf(binding: RoleBinding): string[] {
  return listOf(binding.subjects).map(({ kind, name, namespace }) =>
    kind === "ServiceAccount" ? `${namespace ?? binding.metadata.namespace}/${name}` : `${kind} ${name}`,
  );
}

function servicesOf({ webhooks, spec }: WebhookConfiguration): string[] {
  const services = webhooks
    ? webhooks.map(({ clientConfig }) => clientConfig?.service)
    : [(spec as { service?: ServiceName } | undefined)?.service];
  return services.map((service) => (service ? `${service.namespace}/${service.name}` : "elsewhere"));
}

/** A field manager that people use, and operators hardly do. */
export function isUsedByHand(manager: string): boolean {
  return /^(kubectl|oc$|terraform|pulumi|openapi-generator)/i.test(manager);
}

function doubtAbout(
  { resource, kind }: ServedKind,
  { metadata }: KubeObject,
  { since, ours }: Removed,
): Doubt | undefined {
  const owner = ownerOf(splitResource(resource).group, kind, metadata);
  const [reference] = metadata.ownerReferences ?? [];
  const manager = metadata.managedFields?.map(({ manager = "" }) => manager).find(isUsedByHand);
  if (keepPolicyOf(metadata)) return { type: "kept" };
  if (isSomeoneElse(owner, ours)) return { type: "other-deployer", owner };
  if (reference) return { type: "has-owner-reference", reference };
  if (!(Date.parse(metadata.creationTimestamp ?? "") >= since)) return { type: "older" };
  return manager ? { type: "written-by-hand", manager } : undefined;
}
