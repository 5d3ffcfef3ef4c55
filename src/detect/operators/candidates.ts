import { domainOf } from "../../model/finalizer.ts";
import { isKind, listOf, type Manifest, podSpecOf } from "../../model/manifest.ts";
import { accountOf, allows, type Grant } from "../../model/rbac.ts";
import { goesWithRelease } from "../kinds/crds.ts";
import { grantsOf } from "./rbac.ts";

/** A workload that may be an operator. */
export interface Candidate {
  manifest: Manifest;
  account: string;
  grants: Grant[];
  /** Its name, chart, containers and images, in lower case. */
  identity: string;
  /** What its names say of it. Rights alone cannot tell workloads apart that share an account. */
  calling: "controller" | "helper" | "unknown";
}

/** How much a workload may do with a kind. Only a controller has reason to write a status. */
export const holds = { none: 0, watches: 1, updates: 2, reports: 3, reconciles: 4 } as const;

const controllerWord = /^(operator|controllers?|manager|master|reconciler)$/;
export const helperWord =
  /(^|-)(webhooks?|admission|(api)?server|api|ui|console|dashboard|frontend|metrics|exporter|adapter|proxy|gc|worker|agent|deployer|installer|cert-controller|rbac-manager)$|(injector|cleaner)$/;

export function isWorkload(manifest: Manifest): boolean {
  return isKind(manifest, "apps", "Deployment", "StatefulSet", "DaemonSet");
}

/** An operator that Helm keeps, or that is a hook, does not go with the release. */
export function candidatesIn(manifests: Manifest[], releaseNamespace: string): Candidate[] {
  return manifests
    .filter((manifest) => isWorkload(manifest) && goesWithRelease(manifest))
    .map((manifest) => candidateOf(manifest, manifests, releaseNamespace));
}

export function candidateOf(manifest: Manifest, manifests: Manifest[], releaseNamespace: string): Candidate {
  const { name, labels = {} } = manifest.metadata;
  const containers = listOf(podSpecOf(manifest).containers);
  const words = [
    name,
    labels["app.kubernetes.io/name"],
    labels["helm.sh/chart"],
    manifest.source?.split("/")[0],
    ...containers.flatMap((container) => [container.name, container.image]),
  ];
  return {
    manifest,
    account: `${manifest.metadata.namespace ?? releaseNamespace}/${accountOf(manifest)}`,
    grants: grantsOf(manifest, manifests, releaseNamespace),
    identity: words.filter(Boolean).join(" ").toLowerCase(),
    calling: callingOf(
      name,
      containers.map((container) => String(container.name)),
    ),
  };
}

/** The end of a name says what a workload is; the start only says whose. */
function callingOf(name: string, containers: string[]): Candidate["calling"] {
  if (helperWord.test(name)) return "helper";
  return [name, ...containers].some((word) => controllerWord.test(word.split("-").at(-1) ?? ""))
    ? "controller"
    : "unknown";
}

// Every workload is asked about every kind many times over, which an umbrella chart would feel.
const knownHolds = new WeakMap<Grant[], Map<string, number>>();

export function holdOn(grants: Grant[], resource: string): number {
  const known = knownHolds.get(grants) ?? new Map<string, number>();
  if (!known.has(resource)) knownHolds.set(grants, known.set(resource, weighHold(grants, resource)));
  return known.get(resource) as number;
}

function weighHold(grants: Grant[], resource: string): number {
  if (!allows(grants, resource, "watch", "list")) return holds.none;
  const writes = (part: string): boolean => allows(grants, resource + part, "update", "patch");
  if (writes("")) return writes("/status") || writes("/finalizers") ? holds.reconciles : holds.updates;
  return writes("/status") ? holds.reports : holds.watches;
}

const commonLabel = /^(io|com|org|net|dev|sh|co|ai|k8s|x-k8s|k8s-sigs|kubernetes|openshift|github|example|aws|cloud)$/;
const topicLabel =
  /^(operators?|apps?|api|crd|pkg|core|config|network(ing)?|storage|monitoring|security|policy|cluster|infra|services?|extensions|gateway|controller|system|batch|metrics|data(base)?|cache)$/;

/** Whether an API group is named after the project that this workload is. Only for a controller does a subdomain count. */
export function isNamesake(candidate: Candidate, group: string): boolean {
  const subdomains = candidate.calling === "controller" ? group.split(".").filter(isTelling) : [];
  return bearsLabel(candidate, [...domainOf(group).split("."), ...subdomains]);
}

/** Whether a label of an API group could be a project's name. */
export function isTelling(label: string): boolean {
  return label.length > 3 && !topicLabel.test(label);
}

/** Whether the workload's names or images hold one of these labels of an API group. */
export function bearsLabel({ identity }: Candidate, labels: string[]): boolean {
  const letters = (text: string): string => text.replace(/[-_]/g, "");
  return labels
    .filter((label) => label.length > 2 && !commonLabel.test(label))
    .some((label) => letters(identity).includes(letters(label).replace(/^project|proj(ect)?$/, "") || label));
}
