import { setTimeout as sleep } from "node:timers/promises";
import { mapParallel, unique } from "../../collections.ts";
import { Lister } from "../../drain/observe/lister.ts";
import { isAllowed } from "../../kube/access.ts";
import type { Client } from "../../kube/client.ts";
import { Discovery } from "../../kube/discovery.ts";
import { type KubeObject, splitResource } from "../../model/kube-object.ts";
import type { Plan, Rights } from "../../model/plan.ts";
import { namespacesIn, recordedAs } from "../../model/record.ts";
import { listsNothing, showSecondInstalls } from "./within-rights.ts";

/** Asks the API server where the account may list and delete each kind that matters. */
export async function readBorrowedRights(client: Client, plan: Plan, again = true): Promise<Rights> {
  const { visible, release, operators, record } = plan;
  const nearby = visible ?? [
    release.namespace,
    ...operators.flatMap(({ namespace, namespaces = [] }) => [namespace, ...namespaces]),
    ...namespacesIn(record),
  ];
  const discovery = new Discovery();
  const rights: Rights = { list: {}, delete: {} };
  const drained = [...plan.kinds, ...plan.carriers].map(({ resource }) => resource);
  await mapParallel(unique([...drained, ...showSecondInstalls]), 8, async (resource) => {
    const kind = await discovery.resolve(client, resource);
    if (!kind) return;
    const places = kind.namespaced ? unique([...(visible ? [] : [""]), ...nearby]) : [""];
    for (const verb of ["list", "delete"] as const) {
      const answers = await mapParallel(places, 16, (namespace) => isAllowed(client, { verb, resource, namespace }));
      const allowed = places.filter((_, index) => answers[index]);
      rights[verb][resource] = allowed.includes("") ? [""] : allowed;
    }
  });
  if (!again || !listsNothing(plan, rights)) return rights;
  // An API server that has just restarted refuses everyone until it has loaded the roles.
  await sleep(1500);
  return readBorrowedRights(client, plan, false);
}

/** The objects of the operator's kinds that Helm's record lists. */
export async function findWitnesses(client: Client, plan: Plan): Promise<KubeObject[]> {
  const lister = new Lister(plan);
  const lists = await mapParallel(plan.kinds, 3, ({ resource }) =>
    lister.list(
      client,
      resource,
      ({ kind }, object) =>
        recordedAs(plan.record, splitResource(resource).group, { ...object.metadata, kind }) === "deleted"
          ? [object]
          : [],
      true,
    ),
  );
  return lists.flat(2);
}
