import { isBuiltInGroup } from "../../detect/kinds/api-groups.ts";
import { type Candidate, candidateOf, isNamesake, isWorkload } from "../../detect/operators/candidates.ts";
import type { Evidence } from "../../diagnose/evidence.ts";
import { podTroubles, showsCrash } from "../../diagnose/pod-troubles.ts";
import { toOperator } from "../../drain/observe/operators.ts";
import type { Client } from "../../kube/client.ts";
import { endpoint, pathOf, workloads } from "../../kube/paths.ts";
import { type ReadFailure, readFailureOf } from "../../kube/read-failure.ts";
import { domainOf } from "../../model/finalizer.ts";
import { splitResource, type Workload } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import { type Operator, reaches } from "../../model/operator.ts";
import { allowing } from "../../model/rbac.ts";
import { survivingPods } from "./surviving-pods.ts";

/** A finalizer in its place. */
export interface FinalizerUse {
  resource: string;
  namespace?: string;
  finalizer: string;
}

export interface OperatorStatus {
  operator: Operator;
  /** A pod of it is ready and not crashing. */
  running: boolean;
  troubles: Evidence[];
}

const sources = [
  ...["Deployment", "StatefulSet", "DaemonSet"].map((kind) => ({ kind, ...workloads(kind) })),
  ...["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"].map((kind) => ({
    kind,
    ...endpoint("rbac.authorization.k8s.io/v1", `${kind.toLowerCase()}s`),
  })),
];

/** Finds out from the live workloads and their RBAC who could run a finalizer. It needs no release record. */
export class OperatorSearch {
  private readonly statuses = new Map<string, Promise<OperatorStatus>>();

  private constructor(
    private readonly client: Client,
    private readonly candidates: Candidate[],
    /** After any failed read, finding no operator does not mean that there is none. */
    readonly readFailures: ReadFailure[],
  ) {}

  /** Who may not read the whole cluster is left with `namespace`. */
  static async read(client: Client, namespace: string | undefined): Promise<OperatorSearch> {
    const readFailures: ReadFailure[] = [];
    const lists = await Promise.all(
      sources.map(async (source) => {
        const read = (object: Manifest): Manifest => ({
          ...object,
          apiVersion: source.apiVersion,
          kind: source.kind,
          metadata: { ...object.metadata, managedFields: undefined },
        });
        try {
          return await client.list(pathOf(source), read, { once: true });
        } catch (error) {
          readFailures.push(readFailureOf({ type: "cluster-wide", resource: source.plural }, error));
          return namespace && !source.kind.startsWith("Cluster")
            ? client.list(pathOf(source, namespace), read, { once: true }).catch(() => [])
            : [];
        }
      }),
    );
    const manifests = lists.flat();
    const alive = manifests.filter((manifest) => isWorkload(manifest) && !manifest.metadata.deletionTimestamp);
    return new OperatorSearch(
      client,
      [...alive, ...(await survivingPods(client, alive, namespace))].map((manifest) =>
        candidateOf(manifest, manifests, ""),
      ),
      readFailures,
    );
  }

  serving(use: FinalizerUse): Promise<OperatorStatus[]> {
    const able = this.candidates.filter((candidate) => couldServe(candidate, use));
    const unhelpful = able.every(({ calling }) => calling === "helper");
    const operators = able
      .filter(({ calling }) => unhelpful || calling !== "helper")
      .map(({ manifest }) =>
        toOperator({ id: "", kind: manifest.kind, name: manifest.metadata.name, namespace: "" }, manifest as Workload),
      );
    return Promise.all(
      operators.filter((operator) => reaches(operator, use.namespace)).map((operator) => this.stateOf(operator)),
    );
  }

  private stateOf(operator: Operator): Promise<OperatorStatus> {
    // A pod that crashes counts as ready for a moment after each start.
    const judge = (troubles: Evidence[]): OperatorStatus => ({
      operator,
      troubles,
      running: operator.ready && !troubles.some(showsCrash),
    });
    const status = this.statuses.get(operator.uid) ?? podTroubles(this.client, operator).then(judge);
    this.statuses.set(operator.uid, status);
    return status;
  }
}

/** It may update the object, and more than a wildcard ties it to the kind or to the finalizer. */
function couldServe(candidate: Candidate, { resource, namespace, finalizer }: FinalizerUse): boolean {
  const { group } = splitResource(resource);
  const grants = allowing(candidate.grants, resource, "update", "patch").filter(
    (grant) => !grant.namespace || !namespace || grant.namespace === namespace,
  );
  if (grants.length === 0) return false;
  if (!isBuiltInGroup(group))
    return (
      grants.some(({ apiGroups }) => apiGroups.includes(group)) ||
      [group, domainOf(finalizer)].some((name) => isNamesake(candidate, name))
    );
  const ofDomain = candidate.grants.some(({ apiGroups }) =>
    apiGroups.some((other) => !isBuiltInGroup(other) && domainOf(other) === domainOf(finalizer)),
  );
  return ofDomain || isNamesake(candidate, domainOf(finalizer));
}
