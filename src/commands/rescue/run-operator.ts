import { mapParallel, unique, uniqueBy } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { kindsToDrain, plannedKinds } from "../../detect/planning.ts";
import { reportOn } from "../../diagnose/stuck-report.ts";
import { describeDeadWebhook, findDeadWebhooks, intercepts } from "../../diagnose/webhooks.ts";
import { Lister } from "../../drain/observe/lister.ts";
import type { Report } from "../../drain/outcome.ts";
import { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { untilNone } from "../../kube/removal.ts";
import { type Item, toItem } from "../../model/item.ts";
import { displayName, type KubeObject } from "../../model/kube-object.ts";
import { shellWord } from "../../text.ts";
import { OperatorSearch } from "../doctor/operator-search.ts";
import { cannotRescue } from "./cannot-rescue.ts";
import { copyOfOperators, type OperatorCopy } from "./operator-copy.ts";
import { setUp, tearDown } from "./scratch-namespace.ts";

interface Held {
  item: Item;
  path: string;
  stuck: boolean;
}

export interface RescuePlan extends OperatorCopy {
  inventory: Inventory;
  /** Absent means the whole cluster. */
  namespace?: string;
  stuck: Item[];
}

/** Works out what to run, or says why that cannot work. It changes nothing. */
export async function planRescue(
  client: Client,
  inventory: Inventory,
  namespace: string | undefined,
): Promise<RescuePlan> {
  const terminating = await terminatingNamespaces(client);
  const everywhere = await readerOf(client, inventory, undefined)(terminating);
  const stuck = everywhere
    .filter((held) => held.stuck && (!namespace || held.item.namespace === namespace))
    .map(({ item }) => item);
  if (stuck.length === 0) return { inventory, namespace, stuck, objects: [], notes: [] };

  const [dead] = await findDeadWebhooks(client, (webhook) =>
    stuck.some(({ resource }) => intercepts(webhook, resource)),
  );
  if (dead)
    throw cannotRescue(
      `the ${describeDeadWebhook(dead)}, and would refuse every update`,
      `If it is gone for good, first run: kubectl delete ${shellWord(dead.configuration)}`,
    );
  const search = await OperatorSearch.read(client, namespace);
  for (const item of uniqueBy(stuck, (one) => `${one.resource} ${one.namespace}`)) {
    const servers = await search.serving({ ...item, finalizer: item.finalizers[0] ?? "" });
    const rival = servers.find(({ running, operator }) => running && operator.namespace !== inventory.releaseNamespace);
    if (rival)
      throw cannotRescue(
        `${displayName(rival.operator)} is running and serves ${displayName(item)} already`,
        "See why it does not finish: helm finalizer-guard doctor -A",
      );
  }
  const ids = inventory.kinds
    .filter(({ resource }) => stuck.some((item) => item.resource === resource))
    .flatMap(({ operators }) => operators);
  const places = unique(stuck.flatMap((item) => item.namespace ?? []));
  const site = {
    namespaces: places,
    terminating,
    hasBystanders: everywhere.some((held) => !held.stuck && !terminating.includes(held.item.namespace ?? "")),
  };
  return {
    inventory,
    namespace,
    stuck,
    ...copyOfOperators(
      inventory,
      inventory.operators.filter(({ id }) => ids.includes(id)),
      site,
    ),
  };
}

export interface Rescued {
  /** What is still stuck at the deadline. */
  report?: Report;
  /** What of the rescue's own is left. */
  remains: string[];
}

/** Runs the operator until the finalizers have run, and removes it again whatever happens. */
export async function rescue(
  { client, connection, signal }: Cluster,
  plan: RescuePlan,
  timeoutSeconds: number,
  onWait: (left: number) => void,
): Promise<Rescued> {
  const { inventory, namespace, objects } = plan;
  const scratch = inventory.releaseNamespace;
  const earlier = await tearDown(client, scratch);
  if (earlier.length > 0 || plan.stuck.length === 0) return { remains: earlier };
  const result: Rescued = { remains: [] };
  try {
    await setUp(client, scratch, objects);
    const read = readerOf(client, inventory, namespace);
    const look = async (): Promise<Held[]> => {
      const left = (await read(await terminatingNamespaces(client))).filter(({ stuck }) => stuck);
      if (left.length > 0) onWait(left.length);
      return left;
    };
    const left = await untilNone(look, Date.now() + timeoutSeconds * 1000, signal);
    const operators = objects
      .filter(({ apiVersion }) => apiVersion === "apps/v1")
      .map(({ kind, metadata }) => ({ id: "", kind, name: metadata.name, namespace: scratch }));
    if (left.length > 0)
      result.report = await reportOn(client, { operators, release: { name: "", namespace: scratch } }, [], left, 0);
  } finally {
    // The session's client sends nothing more after Ctrl-C.
    result.remains = await tearDown(new Client(connection), scratch);
  }
  return result;
}

async function terminatingNamespaces(client: Client): Promise<string[]> {
  return (
    await client.list(
      pathOf(namespaces),
      ({ metadata }: KubeObject) => (metadata.deletionTimestamp ? [metadata.name] : []),
      { metadataOnly: true },
    )
  ).flat();
}

/** In a terminating namespace the namespace guard may still hold an object back, whose turn comes later. */
function readerOf(
  client: Client,
  inventory: Inventory,
  namespace: string | undefined,
): (terminating: string[]) => Promise<Held[]> {
  const lister = new Lister(client, { kinds: plannedKinds(inventory), visible: namespace ? [namespace] : undefined });
  const managed = kindsToDrain(inventory).filter(({ role }) => role === "managed");
  return async (terminating) => {
    const read = (kind: ServedKind, object: KubeObject): Held => {
      const item = toItem(kind, object, "");
      return {
        item,
        path: lister.pathTo(item),
        stuck: item.finalizers.length > 0 && (item.terminating || terminating.includes(item.namespace ?? "")),
      };
    };
    return (await mapParallel(managed, 4, ({ resource }) => lister.list(resource, read, true))).flat();
  };
}
