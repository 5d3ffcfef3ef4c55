import { mapParallel, unique } from "../../collections.ts";
import type { Client } from "../../kube/client.ts";
import { jobs, pathOf, workloads } from "../../kube/paths.ts";
import { type KubeObject, splitResource, type Workload } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import { leavingAnnotation, type Operator, type Peer, releaseAnnotation } from "../../model/operator.ts";
import type { Owner } from "../../model/owner.ts";
import type { Plan } from "../../model/plan.ts";
import { accountOf } from "../../model/rbac.ts";
import { fateOf, recordedAs } from "../../model/record.ts";
import { type Contender, type Incumbent, standingOf } from "../decide/peers/second-installs.ts";
import { type Entitled, siblingOf } from "../decide/peers/siblings.ts";
import { isReleased } from "../decide/snapshot.ts";
import { grantsTo, homesOf, readRights } from "./live-rights.ts";
import { toOperator } from "./operators.ts";
import { listIfAllowed } from "./optional-list.ts";

/** Finds by their rights the workloads that serve the plan's kinds, beside those that the plan names. */
export async function findPeers(
  client: Client,
  plan: Plan,
  named: Operator[],
  ours: Owner,
): Promise<{ peers: Peer[]; operators: Operator[] }> {
  const rights = await readRights(client, plan);
  const groups = plan.kinds.map(({ resource }) => splitResource(resource).group);
  const programs = named.map(({ program }) => program);
  const incumbent: Incumbent = { owner: ours, programs, grants: [], partial: rights.partial };
  const entitled: Entitled[] = [];
  const now = Date.now() + client.clockOffsetMs;

  const read = (kind: string, workload: Workload): Contender[] => {
    const { metadata } = workload;
    const { name, namespace = "" } = metadata;
    const account = accountOf(workload);
    const grants = grantsTo(rights, namespace, account);
    const own = named.find(({ uid }) => uid === metadata.uid);
    if (own) {
      incumbent.grants.push(...grants);
      entitled.push({ operator: own, grants });
      return [];
    }
    const recorded = recordedAs(plan.record, "apps", { kind, name, namespace });
    // One that an operator made for its object, as Strimzi does for a Kafka, lives no longer than that object.
    const isPart = metadata.ownerReferences?.some(
      (owner) => groups.includes(groupOf(owner)) || isReleased(plan, owner, namespace),
    );
    if (recorded === "deleted" || isPart || metadata.deletionTimestamp) return [];
    const operator = toOperator({ id: "", kind, name, namespace }, workload);
    const mayGo = fateOf(plan.record, ours, "apps", kind, metadata) !== "stays";
    if (grants.length === 0 && !mayGo && !programs.includes(operator.program)) return [];
    const accountGoes = recordedAs(plan.record, "", { kind: "ServiceAccount", name: account, namespace }) === "deleted";
    const leaving = Date.parse(metadata.annotations?.[leavingAnnotation] ?? "") > now;
    return [{ operator, grants, accountGoes, mayGo, leaving }];
  };
  const homes =
    plan.visible ?? unique([...[plan.release, ...named].map(({ namespace }) => namespace), ...homesOf(rights)]);
  const places = ["Deployment", "StatefulSet", "DaemonSet"].flatMap((kind) =>
    (homes.length > 8 && !plan.visible ? [undefined] : homes).map((namespace) => ({ kind, namespace })),
  );
  const contenders = await mapParallel(places, 4, ({ kind, namespace }) =>
    listIfAllowed(client, pathOf(workloads(kind), namespace), (workload: Workload) => read(kind, workload)),
  );

  const standings = await mapParallel(
    contenders.flatMap((list) => list?.flat() ?? []),
    4,
    async (contender) => {
      const sibling = siblingOf(contender, entitled, plan);
      const standingsIf = (leaving: boolean): ReturnType<typeof standingOf>[] =>
        plan.kinds.map(({ resource }) => standingOf({ ...contender, leaving, sibling }, resource, incumbent));
      const found = standingsIf(contender.leaving);
      return found.some(({ peer }) => peer) && (await hasRunningGuard(client, contender.operator))
        ? standingsIf(true)
        : found;
    },
  );
  return {
    peers: standings.flat().flatMap(({ peer }) => peer ?? []),
    operators: standings.flat().flatMap(({ operator }) => operator ?? []),
  };
}

/** A guard's Job exists from before its first look until Helm goes on to remove the operator. It may lie beside that. */
async function hasRunningGuard(client: Client, { deployedBy, namespace }: Operator): Promise<boolean> {
  if (deployedBy?.deployer !== "helm") return false;
  const removesIt = ({ metadata, status }: KubeObject<unknown, { failed?: number }>): boolean =>
    metadata.annotations?.[releaseAnnotation] === deployedBy.name && !status?.failed;
  const query = { labelSelector: "app.kubernetes.io/name=finalizer-guard" };
  const lists = await mapParallel(unique([deployedBy.namespace, namespace]), 2, (place) =>
    listIfAllowed(client, pathOf(jobs, place), removesIt, { query }),
  );
  return lists.flat().includes(true);
}
