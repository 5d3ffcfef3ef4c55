import { type Crd, crdsIn } from "../../detect/kinds/crds.ts";
import { type DeadWebhook, findDeadWebhooks, isServing } from "../../diagnose/webhooks.ts";
import { guardLabels, isGuardObject } from "../../guard/names.ts";
import type { Client } from "../../kube/client.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { crds, pathOf } from "../../kube/paths.ts";
import { failureToList, type ReadFailure, readFailureOf, type Unread } from "../../kube/read-failure.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { toItem } from "../../model/item.ts";
import type { KubeObject, ServiceName } from "../../model/kube-object.ts";
import { annotatedRelease } from "../../model/owner.ts";
import { labelQuery } from "../../model/selector.ts";
import { OperatorSearch } from "./operator-search.ts";
import { isCovered, type Namespace, scanCovered } from "./reach.ts";
import { type LocatedRelease, locateReleases } from "./releases.ts";

/** All that doctor reads of a cluster, or of one namespace. */
export interface ClusterState {
  /** Absent means the whole cluster. */
  namespace?: string;
  now: number;
  kinds: ServedKind[];
  /** Every object that has a finalizer or is the guard's. */
  objects: ListedObject[];
  /** Those that were asked about. */
  namespaces: Namespace[];
  /** Those that exist and are not terminating. Absent if the cluster's could not be listed. */
  open?: Set<string>;
  crds: Crd[];
  apiServices: KubeObject[];
  policies: KubeObject<{ paramKind?: { apiVersion?: string; kind?: string } }>[];
  deadWebhooks: DeadWebhook[];
  /** Whether a Service has a ready pod. Each is asked about once. */
  serves: (service: ServiceName) => Promise<boolean>;
  releases: LocatedRelease[];
  operators: OperatorSearch;
  readFailures: ReadFailure[];
}

/** Nothing can be created in it: it is terminating, or gone. */
export function isClosed({ open, namespaces }: ClusterState, namespace: string): boolean {
  if (open) return !open.has(namespace);
  return namespaces.some(({ metadata }) => metadata.name === namespace && metadata.deletionTimestamp);
}

export function isTerminatingKind({ crds }: Pick<ClusterState, "crds">, resource: string): boolean {
  return crds.some((crd) => crd.resource === resource && crd.manifest.metadata.deletionTimestamp);
}

/** Whatever cannot be read is noted, and the rest is still read. */
export async function readClusterState(client: Client, namespace: string | undefined): Promise<ClusterState> {
  const { kinds, readFailures } = await allKinds(client);
  const orNone = <T>(what: Unread, reading: Promise<T[]>): Promise<T[]> =>
    reading.catch((error: unknown) => {
      readFailures.push(readFailureOf(what, error));
      return [];
    });
  const listOf = <T extends KubeObject>(resource: string, query?: Record<string, string>): Promise<T[]> => {
    const kind = kinds.find((served) => served.resource === resource);
    return kind
      ? orNone(
          { type: "resource", resource },
          client.list(pathOf(kind), (object: T) => ({ ...object, kind: kind.kind }), { once: true, query }),
        )
      : Promise.resolve([]);
  };
  const withoutSchema = (object: KubeObject): Crd[] =>
    crdsIn([{ ...object, apiVersion: crds.apiVersion, kind: "CustomResourceDefinition" }]).map((crd) => ({
      ...crd,
      schema: undefined,
      manifest: { ...crd.manifest, spec: undefined },
    }));
  const asked = new Map<string, Promise<boolean>>();
  const serves = (service: ServiceName): Promise<boolean> => {
    const key = `${service.namespace}/${service.name}`;
    const answer = asked.get(key) ?? isServing(client, service);
    asked.set(key, answer);
    return answer;
  };

  const scanning = scanCovered(
    client,
    kinds,
    namespace,
    ({ object }) => Boolean(object.metadata.finalizers?.length) || isGuardObject(object),
  );
  const [scanned, definitions, apiServices, policies, deadWebhooks, releases, operators] = await Promise.all([
    scanning,
    orNone({ type: "resource", resource: crds.plural }, client.list(pathOf(crds), withoutSchema, { once: true })),
    listOf("apiservices.apiregistration.k8s.io"),
    listOf<ClusterState["policies"][number]>("validatingadmissionpolicies.admissionregistration.k8s.io", {
      labelSelector: labelQuery(guardLabels),
    }),
    orNone(
      { type: "webhooks" },
      findDeadWebhooks(
        client,
        () => true,
        (_, service) => serves(service),
      ),
    ),
    orNone(
      { type: "releases" },
      locateReleases(
        client,
        namespace,
        scanning.then(({ found }) => found),
      ),
    ),
    OperatorSearch.read(client, namespace),
  ]);
  const beyond = await holdingCrds(client, kinds, definitions.flat(), namespace);
  const living = scanned.namespaces.flatMap(({ metadata }) => (metadata.deletionTimestamp ? [] : metadata.name));
  return {
    namespace,
    kinds,
    now: Date.now() + client.clockOffsetMs,
    objects: [...scanned.found, ...beyond.found],
    namespaces: scanned.namespaces.filter(({ metadata }) => !namespace || metadata.name === namespace),
    open: failureToList(scanned.readFailures, "namespaces") ? undefined : new Set(living),
    serves,
    crds: definitions.flat(),
    apiServices,
    policies,
    deadWebhooks,
    releases,
    operators,
    readFailures: [...readFailures, ...scanned.readFailures, ...beyond.readFailures, ...operators.readFailures],
  };
}

/** The objects elsewhere for which a terminating CRD of one of the namespace's releases is waiting. */
function holdingCrds(client: Client, kinds: ServedKind[], crds: Crd[], namespace?: string): ReturnType<typeof scan> {
  const ours = crds.filter(({ manifest }) => namespace && annotatedRelease(manifest.metadata)?.namespace === namespace);
  return scan(
    client,
    kinds.filter(({ resource }) => isTerminatingKind({ crds: ours }, resource)),
    undefined,
    ({ kind, object }) => Boolean(object.metadata.finalizers?.length) && !isCovered(toItem(kind, object), namespace),
  );
}
