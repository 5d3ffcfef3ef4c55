import type { Crd } from "../../../detect/kinds/crds.ts";
import { failingConditions } from "../../../diagnose/evidence.ts";
import { intercepts } from "../../../diagnose/webhooks.ts";
import { guardOfPolicy } from "../../../guard/names.ts";
import { failureToList } from "../../../kube/read-failure.ts";
import { type Condition, type KubeObject, nameOf, type ServiceName } from "../../../model/kube-object.ts";
import { annotatedRelease } from "../../../model/owner.ts";
import { type ClusterState, isClosed, isTerminatingKind } from "../cluster-state.ts";
import type { Diagnosis, Repair } from "../diagnosis.ts";
import { type Namespace, withSpecFinalizers } from "../reach.ts";
import { patienceMs, webhookDiagnosis } from "./object-causes.ts";

function ageOf({ metadata }: KubeObject, now: number): number {
  return metadata.deletionTimestamp ? now - Date.parse(metadata.deletionTimestamp) : -1;
}

function terminating({ namespaces }: ClusterState): Namespace[] {
  return namespaces.filter(({ metadata }) => metadata.deletionTimestamp);
}

export function isDeadApiService(apiService: KubeObject): boolean {
  return failingConditions(apiService).length > 0 && Boolean((apiService.spec as { service?: ServiceName }).service);
}

export function deadApiServices(state: ClusterState): Diagnosis[] {
  return state.apiServices.filter(isDeadApiService).map((apiService): Diagnosis => {
    const { name } = apiService.metadata;
    const { service } = apiService.spec as { service: ServiceName };
    const objects = terminating(state).map(nameOf);
    return {
      cause: { type: "dead-api-service", name },
      level: objects.length > 0 ? "stuck" : "later",
      objects,
      evidence: failingConditions(apiService),
      repair: [{ type: "delete-api-service", name, revivable: !isClosed(state, service.namespace) }],
    };
  });
}

/** A webhook that refuses deletes keeps objects from even starting to terminate. */
export function deadWebhooks(state: ClusterState): Diagnosis[] {
  return state.deadWebhooks.flatMap((dead) => {
    const blocked = terminating(state).filter((namespace) =>
      JSON.stringify(namespace.status).includes(dead.webhook.name),
    );
    if (blocked.length > 0) return [webhookDiagnosis(state, dead, "stuck", blocked.map(nameOf))];
    const inTheWay = state.objects.filter(
      ({ kind, object }) => object.metadata.finalizers && intercepts(dead.webhook, kind.resource),
    );
    return inTheWay.length > 0 && inTheWay.every(({ object }) => !object.metadata.deletionTimestamp)
      ? [webhookDiagnosis(state, dead, "later", [])]
      : [];
  });
}

export function deadConversion({ resource, conversionService: service }: Crd, state: ClusterState): Diagnosis {
  const failed = failureToList(state.readFailures, resource);
  const revivable = service && !isClosed(state, service.namespace) && !isTerminatingKind(state, resource);
  const reinstall: Repair[] = revivable ? [{ type: "reinstall-to-convert" }] : [];
  return {
    cause: { type: "dead-conversion-webhook", resource, service },
    level: failed ? "stuck" : "later",
    objects: [{ kind: "CustomResourceDefinition", name: resource }],
    evidence: failed ? [{ type: "quoted", message: failed.message }] : [],
    repair: [...reinstall, { type: "stop-converting", name: resource }],
  };
}

export function terminatingCrds({ crds, objects, namespace }: ClusterState): Diagnosis[] {
  return crds.flatMap(({ resource, manifest }): Diagnosis[] => {
    const held = objects.some(({ kind }) => kind.resource === resource);
    const concernsUs = !namespace || held || annotatedRelease(manifest.metadata)?.namespace === namespace;
    if (!manifest.metadata.deletionTimestamp || !concernsUs) return [];
    return [
      {
        cause: { type: "crd-terminating", name: resource },
        level: "stuck",
        objects: [{ ...nameOf(manifest), finalizers: manifest.metadata.finalizers }],
        evidence: failingConditions(manifest),
        repair: [{ type: "list-objects", name: resource }],
      },
    ];
  });
}

/** `explained` says whether other diagnoses already account for a namespace. */
export function terminatingNamespaces(state: ClusterState, explained: (name: string) => boolean): Diagnosis[] {
  return terminating(state).flatMap((namespace): Diagnosis[] => {
    const { name } = namespace.metadata;
    const overdue = ageOf(namespace, state.now) > patienceMs;
    const denials = guardDenials(namespace);
    const shared = { level: "stuck" as const, objects: [nameOf(namespace)] };
    if (denials.length > 0 && (overdue || explained(name)))
      return [
        {
          ...shared,
          cause: { type: "namespace-guard" },
          evidence: denials.map(({ message }) => ({ type: "quoted", message })),
          repair: denials.map(({ guard }) => ({ type: "lift-guard", guard })),
        },
      ];
    if (!overdue || explained(name)) return [];
    return [
      {
        ...shared,
        objects: [{ ...nameOf(namespace), finalizers: withSpecFinalizers(namespace).metadata.finalizers }],
        cause: { type: "unknown", of: "namespace" },
        evidence: failingConditions(namespace),
        repair: [{ type: "describe", resource: "namespace", name }],
      },
    ];
  });
}

/** The namespace controller joins its errors in a condition. A policy's name tells ours, whatever its message says. */
function guardDenials({ status }: KubeObject): { guard: string; message: string }[] {
  const errors = ((status as { conditions?: Condition[] }).conditions ?? []).map(({ message }) => message).join("\n");
  const denial = /ValidatingAdmissionPolicy '([^']+)' with binding '[^']+' denied request: (.+?)(?=[.,] |$)/gm;
  return [...errors.matchAll(denial)].flatMap(([, policy = "", message = ""]) => {
    const guard = guardOfPolicy(policy);
    return guard ? [{ guard, message }] : [];
  });
}
