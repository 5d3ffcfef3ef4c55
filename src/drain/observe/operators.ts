import type { Client } from "../../kube/client.ts";
import { pathOf, workloads } from "../../kube/paths.ts";
import type { Workload } from "../../model/kube-object.ts";
import { type Operator, orphansAnnotation } from "../../model/operator.ts";
import { ownerOf } from "../../model/owner.ts";
import type { Plan, PlannedOperator } from "../../model/plan.ts";
import { watchedNamespaces } from "../../model/watched-namespaces.ts";

export function toOperator(planned: PlannedOperator, { metadata, spec, status }: Workload): Operator {
  const namespace = metadata.namespace ?? planned.namespace;
  const watched = watchedNamespaces(spec?.template, namespace);
  const bound = planned.namespaces;
  const containers = (spec?.template?.spec?.containers ?? []).map(
    ({ name, image = "" }) => `${name}=${image.replace(/^.*\/|[:@].*$/g, "")}`,
  );
  const stopped = metadata.deletionTimestamp !== undefined || spec?.replicas === 0;
  const orphans = metadata.annotations?.[orphansAnnotation];
  return {
    id: planned.id,
    kind: planned.kind,
    name: metadata.name,
    namespace,
    uid: metadata.uid ?? "",
    created: Date.parse(metadata.creationTimestamp ?? ""),
    deployedBy: planned.installedFor ? planned.installedFor.deployedBy : ownerOf("apps", planned.kind, metadata),
    stopped,
    ready: !stopped && (status?.readyReplicas ?? status?.numberReady ?? 0) > 0,
    reach: watched && bound ? watched.filter((name) => bound.includes(name)) : (watched ?? bound),
    podLabels: spec?.selector?.matchLabels ?? {},
    program: [metadata.labels?.["helm.sh/chart"]?.replace(/-v?\d+\.\d+.*$/, ""), ...containers].join(" "),
    ...(orphans && { orphans: new Set(orphans.split(",")) }),
  };
}

/** The plan's operators that exist. Helm deletes one even if another release has taken it over. */
export async function findOperators(client: Client, plan: Pick<Plan, "operators">): Promise<Operator[]> {
  const found = await Promise.all(
    plan.operators.map(async (planned) => {
      const { kind, name, namespace } = planned;
      const workload = planned.unread
        ? { apiVersion: "apps/v1", kind, metadata: { name }, status: { readyReplicas: 1 } }
        : await client.find<Workload>(pathOf(workloads(kind), namespace, name));
      return workload ? [toOperator(planned, workload)] : [];
    }),
  );
  return found.flat();
}
