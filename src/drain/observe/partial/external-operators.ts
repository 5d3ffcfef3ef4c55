import { mapParallel, unique } from "../../../collections.ts";
import type { Client } from "../../../kube/client.ts";
import { pathOf, workloads } from "../../../kube/paths.ts";
import type { Workload } from "../../../model/kube-object.ts";
import type { Plan } from "../../../model/plan.ts";
import { accountOf } from "../../../model/rbac.ts";
import { externalOperatorsOf, type Writer } from "../../decide/partial/external-operators.ts";
import { kindOf, type Snapshot, serving } from "../../decide/snapshot.ts";
import { grantsTo, readRights } from "../live-rights.ts";
import { toOperator } from "../operators.ts";
import { listIfAllowed } from "../optional-list.ts";

/** Looks for the operators of external kinds, where none that is ready was found among the peers. */
export async function findExternalOperators(
  client: Client,
  plan: Plan,
  { items, peers }: Snapshot,
): Promise<Snapshot["externalOperators"]> {
  const doubtful = items.filter(
    (item) =>
      kindOf(plan, item)?.external &&
      item.finalizers.length > 0 &&
      !serving(plan, peers, item).some(({ ready }) => ready),
  );
  // Who sees only some namespaces cannot tell that there is none.
  if (doubtful.length === 0 || plan.visible || plan.policy.onStrand === "warn") return undefined;
  const rights = await readRights(client, plan);
  const lists = await mapParallel(["Deployment", "StatefulSet", "DaemonSet"], 3, (kind) =>
    listIfAllowed(client, pathOf(workloads(kind)), (workload: Workload): Writer[] => {
      const { name, namespace = "" } = workload.metadata;
      const grants = grantsTo(rights, namespace, accountOf(workload));
      return grants.length > 0 ? [{ operator: toOperator({ id: "", kind, name, namespace }, workload), grants }] : [];
    }),
  );
  if (rights.partial || lists.includes(undefined)) return undefined;
  const writers = lists.flatMap((list) => list?.flat() ?? []);
  return new Map(
    unique(doubtful.map(({ resource }) => resource)).map((resource) => [
      resource,
      externalOperatorsOf(resource, writers, rights.grants),
    ]),
  );
}
