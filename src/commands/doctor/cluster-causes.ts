import type { Crd } from "../../detect/kinds/crds.ts";
import { failingConditions } from "../../diagnose/evidence.ts";
import { intercepts, type ServiceName } from "../../diagnose/webhooks.ts";
import { kubectlOn } from "../../drain/remedies.ts";
import { liftCommand } from "../../guard/namespace-guard.ts";
import { type Condition, type KubeObject, nameOf } from "../../model/kube-object.ts";
import { shellWord } from "../../text.ts";
import type { ClusterState } from "./cluster-state.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { patienceMs, webhookDiagnosis } from "./object-causes.ts";

function ageOf({ metadata }: KubeObject, now: number): number {
  return metadata.deletionTimestamp ? now - Date.parse(metadata.deletionTimestamp) : -1;
}

function terminating({ namespaces }: ClusterState): KubeObject[] {
  return namespaces.filter(({ metadata }) => metadata.deletionTimestamp);
}

export function isDeadApiService(apiService: KubeObject): boolean {
  return failingConditions(apiService).length > 0 && Boolean((apiService.spec as { service?: ServiceName }).service);
}

export function deadApiServices(state: ClusterState): Diagnosis[] {
  return state.apiServices.filter(isDeadApiService).map((apiService): Diagnosis => {
    const { name } = apiService.metadata;
    const objects = terminating(state).map(nameOf);
    const summary = `APIService ${name} is not available, which blocks the deletion of every namespace`;
    return {
      cause: "dead-api-service",
      level: objects.length > 0 ? "stuck" : "later",
      summary,
      objects,
      evidence: failingConditions(apiService),
      repair: [`bring its pods back, or if it is gone for good: ${kubectlOn("delete", "apiservice", { name })}`],
    };
  });
}

/** A webhook that refuses deletes keeps objects from even starting to terminate. */
export function deadWebhooks(state: ClusterState): Diagnosis[] {
  return state.deadWebhooks.flatMap((dead) => {
    const blocked = terminating(state).filter((namespace) =>
      JSON.stringify(namespace.status).includes(dead.webhook.name),
    );
    if (blocked.length > 0) return [{ ...webhookDiagnosis(dead, "stuck"), objects: blocked.map(nameOf) }];
    const inTheWay = state.objects.filter(
      ({ kind, object }) => object.metadata.finalizers && intercepts(dead.webhook, kind.resource),
    );
    return inTheWay.length > 0 && inTheWay.every(({ object }) => !object.metadata.deletionTimestamp)
      ? [webhookDiagnosis(dead, "later")]
      : [];
  });
}

export function deadConversion({ resource, conversionService }: Crd, state: ClusterState): Diagnosis {
  const failed = state.readFailures.find(({ what }) => what === resource);
  return {
    cause: "dead-conversion-webhook",
    level: failed ? "stuck" : "later",
    summary: `The conversion webhook of ${resource}, Service ${conversionService?.namespace}/${conversionService?.name}, has no ready pod, so its objects cannot be read in every version`,
    objects: [{ kind: "CustomResourceDefinition", name: resource }],
    evidence: failed ? [failed.cause] : [],
    repair: [
      "install the operator again, which is the only way to convert correctly",
      `if its objects are to go anyway: ${kubectlOn("patch", "crd", { name: resource })} --type merge -p '{"spec":{"conversion":{"strategy":"None","webhook":null}}}'`,
    ],
  };
}

export function terminatingCrds({ crds, objects, namespace }: ClusterState): Diagnosis[] {
  return crds.flatMap(({ resource, manifest }): Diagnosis[] => {
    const held = objects.some(({ kind }) => kind.resource === resource);
    const concernsUs =
      !namespace || held || manifest.metadata.annotations?.["meta.helm.sh/release-namespace"] === namespace;
    if (!manifest.metadata.deletionTimestamp || !concernsUs) return [];
    return [
      {
        cause: "crd-terminating",
        level: "stuck",
        summary: `The CRD ${resource} is terminating. Do not install over it: Helm would say "deployed", and the CRD would then vanish`,
        objects: [{ ...nameOf(manifest), finalizers: manifest.metadata.finalizers }],
        evidence: failingConditions(manifest),
        repair: [
          "let the finalizers of its objects run: helm finalizer-guard rescue --chart CHART -A",
          `see which are left: kubectl get ${shellWord(resource)} -A`,
        ],
      },
    ];
  });
}

export function uninstallingReleases({ releases }: ClusterState): Diagnosis[] {
  return releases
    .filter(({ status }) => status === "uninstalling")
    .map(({ name, namespace, revision }) => ({
      cause: "release-uninstalling",
      level: "stuck",
      summary: `Release ${name} is left "uninstalling", where upgrades fail. Most often a pre-delete hook failed`,
      objects: [{ kind: "Release", name, namespace }],
      evidence: [],
      repair: [
        `finish it: helm finalizer-guard uninstall ${shellWord(name)} -n ${shellWord(namespace)}`,
        `or keep it: helm rollback ${shellWord(name)} ${revision} -n ${shellWord(namespace)}`,
      ],
    }));
}

/** `explained` says whether other findings already account for a namespace. */
export function terminatingNamespaces(state: ClusterState, explained: (name: string) => boolean): Diagnosis[] {
  return terminating(state).flatMap((namespace): Diagnosis[] => {
    const { name } = namespace.metadata;
    const overdue = ageOf(namespace, state.now) > patienceMs;
    const messages = ((namespace.status as { conditions?: Condition[] }).conditions ?? [])
      .map(({ message }) => message)
      .join("\n");
    const denials = [...messages.matchAll(/denied request: (.+?)\. To lift this guard: .*?instance=([a-z0-9-]+)/g)];
    const shared = { level: "stuck" as const, objects: [nameOf(namespace)] };
    if (denials.length > 0 && (overdue || explained(name))) {
      const summary =
        "The namespace guard holds this namespace until the finalizers in it have run. Lifting it frees all but those objects";
      const evidence = denials.map(([, reason = ""]) => reason);
      return [
        {
          ...shared,
          cause: "namespace-guard",
          summary,
          evidence,
          repair: denials.map(([, , guard]) => `lift the guard: ${liftCommand}${guard}`),
        },
      ];
    }
    if (!overdue || explained(name)) return [];
    const summary = "This namespace has been terminating for over a minute";
    return [
      {
        ...shared,
        cause: "unknown",
        summary,
        evidence: failingConditions(namespace),
        repair: [kubectlOn("describe", "namespace", { name })],
      },
    ];
  });
}
