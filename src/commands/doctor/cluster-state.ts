import { type Crd, crdsIn } from "../../detect/kinds/crds.ts";
import { type DeadWebhook, findDeadWebhooks } from "../../diagnose/webhooks.ts";
import { guardLabels, isGuardObject } from "../../guard/names.ts";
import type { Client } from "../../kube/client.ts";
import { crds, namespaces, pathOf } from "../../kube/paths.ts";
import { type ReadFailure, readFailureOf, type Unread } from "../../kube/read-failure.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { labelQuery } from "../../model/selector.ts";
import { OperatorSearch } from "./operator-search.ts";
import { type LocatedRelease, locateReleases } from "./releases.ts";

/** All that doctor reads of a cluster, or of one namespace. */
export interface ClusterState {
  /** Absent means the whole cluster. */
  namespace?: string;
  now: number;
  /** Every object that has a finalizer or is the guard's. */
  objects: ListedObject[];
  namespaces: KubeObject[];
  crds: Crd[];
  apiServices: KubeObject[];
  policies: KubeObject<{ paramKind?: { apiVersion?: string; kind?: string } }>[];
  deadWebhooks: DeadWebhook[];
  releases: LocatedRelease[];
  operators: OperatorSearch;
  readFailures: ReadFailure[];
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
  const one = async (name: string): Promise<KubeObject[]> =>
    [(await client.find(pathOf(namespaces, undefined, name), { once: true })) ?? []].flat();

  const scanning = scan(
    client,
    kinds,
    namespace,
    ({ object }) => Boolean(object.metadata.finalizers?.length) || isGuardObject(object),
  );
  const [scanned, spaces, definitions, apiServices, policies, deadWebhooks, releases, operators] = await Promise.all([
    scanning,
    namespace ? orNone({ type: "namespace" }, one(namespace)) : listOf("namespaces"),
    orNone({ type: "resource", resource: crds.plural }, client.list(pathOf(crds), withoutSchema, { once: true })),
    listOf("apiservices.apiregistration.k8s.io"),
    listOf<ClusterState["policies"][number]>("validatingadmissionpolicies.admissionregistration.k8s.io", {
      labelSelector: labelQuery(guardLabels),
    }),
    orNone(
      { type: "webhooks" },
      findDeadWebhooks(client, () => true),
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
  return {
    namespace,
    now: Date.now() + client.clockOffsetMs,
    objects: scanned.found,
    namespaces: spaces,
    crds: definitions.flat(),
    apiServices,
    policies,
    deadWebhooks,
    releases,
    operators,
    readFailures: [...readFailures, ...scanned.readFailures, ...operators.readFailures],
  };
}
