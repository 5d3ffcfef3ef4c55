import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { renderOptions } from "../../chart/render.ts";
import { mapParallel, unique, uniqueBy } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { kindsToDrain, plannedKinds } from "../../detect/planning.ts";
import { describeDeadWebhook } from "../../diagnose/messages.ts";
import type { TerminatingNamespace } from "../../diagnose/namespace-wait.ts";
import { reportOn, type StuckReport } from "../../diagnose/stuck-report.ts";
import { findDeadWebhooks, intercepts } from "../../diagnose/webhooks.ts";
import { Lister } from "../../drain/observe/lister.ts";
import { findOperators } from "../../drain/observe/operators.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { namespaces, pathOf } from "../../kube/paths.ts";
import { untilNone } from "../../kube/removal.ts";
import { type Item, toItem } from "../../model/item.ts";
import { displayName, type KubeObject } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import { isSubscribed } from "../../olm/resources.ts";
import { shellWord } from "../../text.ts";
import { OperatorSearch } from "../doctor/operator-search.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { cannotRescue } from "./cannot-rescue.ts";
import { copyOfOperators, type OperatorCopy } from "./operator-copy.ts";
import { scratchName, setUp, tearDown } from "./scratch-namespace.ts";

export interface RescuePlan extends OperatorCopy {
  /** Rendered for the scratch namespace. */
  inventory: Inventory;
  /** Absent means the whole cluster. */
  namespace?: string;
  stuck: Item[];
}

/** Works out what to run, or says why that cannot work. It changes nothing. */
export async function planRescue(
  client: Client,
  reference: string,
  { pull, render }: ChartOptions,
  namespace: string | undefined,
): Promise<RescuePlan> {
  const { inventory } = await withChart(reference, pull, (chart) => {
    const releaseName = render.releaseName ?? "rescue";
    return inspectChart(
      chart,
      renderOptions(chart, { ...render, releaseName, namespace: scratchName(chart.name, namespace) }),
    );
  });
  if (inventory.operators.every(isSubscribed))
    throw cannotRescue(
      `${reference} renders no operator workload`,
      "Pass the values that switch it on with -f or --set.",
    );
  const terminating = await terminatingNamespaces(client);
  const everywhere = await readerOf(client, inventory, undefined)();
  const stuck = everywhere.filter((item) => isStuck(item, terminating) && (!namespace || item.namespace === namespace));
  if (stuck.length === 0) return { inventory, namespace, stuck, objects: [], warnings: [] };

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
    const serving = await search.serving({ ...item, finalizer: item.finalizers[0] ?? "" });
    const rival = serving.find(({ running, operator }) => running && operator.namespace !== inventory.releaseNamespace);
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
  const stuckIn = {
    namespaces: places,
    terminating,
    hasBystanders: everywhere.some(
      (item) => !isStuck(item, terminating) && !terminating.includes(item.namespace ?? ""),
    ),
  };
  return {
    inventory,
    namespace,
    stuck,
    ...copyOfOperators(
      inventory,
      inventory.operators.filter(({ id }) => ids.includes(id)),
      stuckIn,
    ),
  };
}

export interface Rescued {
  /** What is still stuck at the deadline. */
  report?: StuckReport;
  /** The scratch namespace, if it did not go. */
  remains?: TerminatingNamespace;
}

/** Runs the operator until the finalizers have run, and removes it again whatever happens. */
export async function applyRescue(
  { client, signal }: Cluster,
  plan: RescuePlan,
  timeoutSeconds: number,
  onWait: (left: number) => void,
): Promise<Rescued> {
  const { inventory, namespace, objects } = plan;
  const scratch = inventory.releaseNamespace;
  const earlier = await tearDown(client, scratch);
  if (earlier || plan.stuck.length === 0) return { remains: earlier };
  const result: Rescued = {};
  try {
    await setUp(client, scratch, objects);
    const read = readerOf(client, inventory, namespace);
    const look = async (): Promise<Item[]> => {
      const terminating = await terminatingNamespaces(client);
      const left = (await read()).filter((item) => isStuck(item, terminating));
      if (left.length > 0) onWait(left.length);
      return left;
    };
    const left = await untilNone(look, Date.now() + timeoutSeconds * 1000, signal);
    if (left.length > 0) result.report = await reportOnCopy(client, objects, scratch, left);
  } finally {
    // Also after Ctrl-C, so without its signal.
    result.remains = await tearDown(client.within({}), scratch);
  }
  return result;
}

async function reportOnCopy(client: Client, objects: Manifest[], scratch: string, left: Item[]): Promise<StuckReport> {
  const operators = objects
    .filter(({ apiVersion }) => apiVersion === "apps/v1")
    .map(({ kind, metadata }) => ({ id: "", kind, name: metadata.name, namespace: scratch }));
  const live = await findOperators(client, { operators }).catch(() => []);
  return reportOn(
    client,
    { operators },
    live,
    left.map((item) => ({ item, evidence: [] })),
    0,
  );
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
function isStuck({ finalizers, terminating, namespace = "" }: Item, terminatingNamespaces: string[]): boolean {
  return finalizers.length > 0 && (terminating || terminatingNamespaces.includes(namespace));
}

function readerOf(client: Client, inventory: Inventory, namespace: string | undefined): () => Promise<Item[]> {
  const lister = new Lister({ kinds: plannedKinds(inventory), visible: namespace ? [namespace] : undefined });
  const managed = kindsToDrain(inventory).filter(({ role }) => role === "managed");
  return async () =>
    (await mapParallel(managed, 4, ({ resource }) => lister.list(client, resource, toItem, true))).flat();
}
