import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { pathOf, workloads } from "../../kube/paths.ts";
import type { Workload } from "../../model/kube-object.ts";
import type { Operator } from "../../model/operator.ts";
import { helmRelease, ownerOf, sameOwner } from "../../model/owner.ts";
import type { Plan, PlannedOperator } from "../../model/plan.ts";
import { watchedNamespaces } from "../../model/watched-namespaces.ts";

export function toOperator(planned: PlannedOperator, { metadata, spec, status }: Workload): Operator {
  const namespace = metadata.namespace ?? planned.namespace;
  const watched = watchedNamespaces(spec?.template, namespace);
  const bound = planned.namespaces;
  const containers = (spec?.template?.spec?.containers ?? []).map(
    ({ name, image = "" }) => `${name}=${image.replace(/^.*\/|[:@].*$/g, "")}`,
  );
  return {
    id: planned.id,
    kind: planned.kind,
    name: metadata.name,
    namespace,
    uid: metadata.uid ?? "",
    created: Date.parse(metadata.creationTimestamp ?? ""),
    deployedBy: ownerOf("apps", planned.kind, metadata),
    ready: !metadata.deletionTimestamp && (status?.readyReplicas ?? status?.numberReady ?? 0) > 0,
    reach: watched && bound ? watched.filter((name) => bound.includes(name)) : (watched ?? bound),
    app: metadata.labels?.["app.kubernetes.io/name"],
    podLabels: spec?.selector?.matchLabels ?? {},
    program: [metadata.labels?.["helm.sh/chart"]?.replace(/-v?\d+\.\d+.*$/, ""), ...containers].join(" "),
  };
}

/** The plan's operators that exist. One that another Helm release has taken over is no longer ours. */
export async function findOperators(client: Client, plan: Pick<Plan, "operators" | "release">): Promise<Operator[]> {
  const found = await Promise.all(
    plan.operators.map(async (planned) => {
      const workload = await client.find<Workload>(pathOf(workloads(planned.kind), planned.namespace, planned.name));
      return workload ? [toOperator(planned, workload)] : [];
    }),
  );
  return found
    .flat()
    .filter(({ deployedBy }) => deployedBy?.deployer !== "helm" || sameOwner(deployedBy, helmRelease(plan.release)));
}

/** Ready installs of the same operator that outlive this release. */
export async function findPeers(client: Client, plan: Plan, ours: Operator[]): Promise<Operator[]> {
  const peers: Operator[] = [];
  for (const operator of ours) {
    const query = { labelSelector: operator.app ? `app.kubernetes.io/name=${operator.app}` : "" };
    const read = (workload: Workload): Operator => {
      const own = workload.metadata.namespace ?? "";
      // Its roles are unknown. Where ours are bound in single namespaces, it is safest to assume its own alone.
      const bound = plan.operators.find(({ id }) => id === operator.id)?.namespaces && [own];
      return toOperator({ ...operator, namespaces: bound }, workload);
    };
    for (const namespace of plan.visible ?? [undefined]) {
      // Knowing of no peer only makes the drain refuse more.
      const found =
        (await tolerate(client.list(pathOf(workloads(operator.kind), namespace), read, { query }), 403)) ?? [];
      const outlives = (peer: Operator): boolean =>
        !ours.some(({ uid, deployedBy }) => uid === peer.uid || sameOwner(deployedBy, peer.deployedBy));
      peers.push(...found.filter((peer) => peer.ready && peer.program === operator.program && outlives(peer)));
    }
  }
  return peers;
}
