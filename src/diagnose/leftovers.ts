import type { Binding } from "../detect/operators/rbac.ts";
import type { ServedKind } from "../kube/discovery.ts";
import { type KubeObject, splitResource } from "../model/kube-object.ts";
import { listOf } from "../model/manifest.ts";
import { keepOf, markOf } from "../model/owner.ts";
import type { ServiceName, WebhookConfiguration } from "./webhooks.ts";

/** Something that outlived its operator. */
export interface Leftover {
  kind: ServedKind;
  object: KubeObject;
  reason: string;
  /** Why it is not provably the operator's own. Without a doubt, `--prune` deletes it. */
  doubt?: string;
  /** Its labels prove that OLM made it for a CSV that this run removes. */
  ofCsv?: boolean;
  pruned?: boolean;
}

/** What went with the operator, each as `namespace/name`. */
export interface Departure {
  accounts: string[];
  services: string[];
  /** When the operator came. What is older it cannot have made. */
  since: number;
  ourMark: string;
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
export function leftoverOf(kind: ServedKind, object: KubeObject, gone: Departure): Leftover | undefined {
  const isBinding = kind.kind.endsWith("RoleBinding");
  const pointers = isBinding ? accountsOf(object) : servicesOf(object);
  const dead = pointers.filter((name) => (isBinding ? gone.accounts : gone.services).includes(name));
  if (dead.length === 0) return undefined;
  const reason = isBinding
    ? `it binds ServiceAccount ${dead[0]}, which is gone`
    : `it calls Service ${dead[0]}, which is gone`;
  const doubt = dead.length < pointers.length ? "it serves others too" : doubtAbout(kind, object, gone);
  return { kind, object: { ...object, apiVersion: kind.apiVersion, kind: kind.kind }, reason, doubt };
}

function accountsOf(binding: Binding): string[] {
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

function doubtAbout(
  { resource, kind }: ServedKind,
  { metadata }: KubeObject,
  { since, ourMark }: Departure,
): string | undefined {
  const mark = markOf(splitResource(resource).group, kind, metadata);
  const author = metadata.managedFields
    ?.map(({ manager = "" }) => manager)
    .find((manager) => /^(kubectl|oc$|terraform|pulumi|openapi-generator)/i.test(manager));
  if (keepOf(metadata)) return "it is marked to keep";
  if (mark && mark !== ourMark) return `it belongs to ${mark}`;
  if (metadata.ownerReferences?.length)
    return `${metadata.ownerReferences[0]?.kind} ${metadata.ownerReferences[0]?.name} owns it`;
  if (!(Date.parse(metadata.creationTimestamp ?? "") >= since)) return "it is older than the operator";
  return author && `${author} wrote it`;
}
