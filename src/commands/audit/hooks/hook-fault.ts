import type { Evidence } from "../../../diagnose/evidence.ts";
import { nameOf, type ObjectName } from "../../../model/kube-object.ts";
import { containersOf, listOf, type Manifest, podSpecOf, runsPod } from "../../../model/manifest.ts";
import { accountOf } from "../../../model/rbac.ts";
import type { Target } from "../../drain/target.ts";
import type { Problem } from "../../lint/api-server/problem.ts";
import { isClusterScoped } from "../../lint/api-server/refusals.ts";
import { eventsOf } from "../../lint/rules/admission/delete-hook-objects.ts";

export type HookFaultCause =
  /** `message` starts with the hook's kind and name. */
  | { type: "lint"; rule: string; message: string }
  | { type: "invalid"; problem: Problem }
  | { type: "need-deleted" | "need-missing"; need: ObjectName }
  | { type: "crashes-flux" | "old-guard" | "exists" | "not-restricted" }
  | { type: "namespace-closed"; state: "terminating" | "deleted" }
  | { type: "not-served"; apiVersion: string }
  | { type: "did-not-start"; evidence: Evidence }
  | { type: "refused"; what: "hook" | "pod"; message: string };

/** What is wrong with one delete hook of a stored release. */
export interface HookFault {
  hook: ObjectName;
  /** The first at which it matters. */
  event: "pre-delete" | "post-delete";
  cause: HookFaultCause;
  /** Whether the uninstall fails or hangs at this hook. Otherwise it is a warning. */
  stops: boolean;
}

export function faultOf(hook: Manifest, { release }: Target, cause: HookFaultCause, stops = true): HookFault {
  const namespace = isClusterScoped(hook, []) ? undefined : (hook.metadata.namespace ?? release.namespace);
  const event = eventsOf(hook).includes("pre-delete") ? "pre-delete" : "post-delete";
  return { hook: { ...nameOf(hook), namespace }, event, cause, stops };
}

export function isNamed(manifest: Manifest, { kind, name, namespace }: ObjectName, releaseNamespace: string): boolean {
  const { metadata } = manifest;
  return manifest.kind === kind && metadata.name === name && (metadata.namespace ?? releaseNamespace) === namespace;
}

interface Source {
  name?: string;
  secretName?: string;
  optional?: boolean;
}

type Sources = Partial<Record<`${"configMap" | "secret"}${"" | "Ref" | "KeyRef"}`, Source>>;

/** The account, ConfigMaps and Secrets without which a hook's pod does not start. */
export function needsOf(hook: Manifest, releaseNamespace: string): ObjectName[] {
  if (!runsPod(hook)) return [];
  const namespace = hook.metadata.namespace ?? releaseNamespace;
  const containers = containersOf(hook) as { envFrom?: Sources[]; env?: { valueFrom?: Sources }[] }[];
  const holders = [
    ...listOf((podSpecOf(hook) as { volumes?: Sources[] }).volumes),
    ...containers.flatMap(({ envFrom, env }) => [...listOf(envFrom), ...listOf(env).map((one) => one.valueFrom ?? {})]),
  ];
  const needed = (kind: string, source: Source | undefined): ObjectName[] =>
    source && !source.optional ? [{ kind, name: String(source.secretName ?? source.name), namespace }] : [];
  return [
    ...needed("ServiceAccount", accountOf(hook) === "default" ? undefined : { name: accountOf(hook) }),
    ...holders.flatMap((one) => [
      ...needed("ConfigMap", one.configMap ?? one.configMapRef ?? one.configMapKeyRef),
      ...needed("Secret", one.secret ?? one.secretRef ?? one.secretKeyRef),
    ]),
  ];
}
