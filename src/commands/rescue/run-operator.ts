import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { renderOptions } from "../../chart/render.ts";
import { unique, uniqueBy } from "../../collections.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { describeDeadWebhook } from "../../diagnose/messages.ts";
import type { TerminatingNamespace } from "../../diagnose/namespace-wait.ts";
import { reportOn, type StuckReport } from "../../diagnose/stuck-report.ts";
import { findDeadWebhooks, intercepts } from "../../diagnose/webhooks.ts";
import { findOperators } from "../../drain/observe/operators.ts";
import { Failure } from "../../failure.ts";
import type { Client } from "../../kube/client.ts";
import { untilNone } from "../../kube/removal.ts";
import type { Item } from "../../model/item.ts";
import { displayName } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import { isStandIn } from "../../olm/resources.ts";
import { kubectlCommand } from "../../printed-commands.ts";
import { OperatorSearch } from "../doctor/operator-search.ts";
import { homeOf, isCovered } from "../doctor/reach.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { cannotRescue } from "./cannot-rescue.ts";
import { clusterWideRescue, doctorCommand, lastResorts, type RescueChoices } from "./next-commands.ts";
import { copyOfOperators, type OperatorCopy } from "./operator-copy.ts";
import { scratchName, setUp, tearDown } from "./scratch-namespace.ts";
import { type FinalizedKind, finalizedKinds, isStuck, readerOf, terminatingNamespaces } from "./stuck-objects.ts";

export interface RescuePlan extends OperatorCopy {
  /** Rendered for the scratch namespace. */
  inventory: Inventory;
  /** Absent means the whole cluster. */
  namespace?: string;
  /** Those to watch while the operator runs. */
  kinds: FinalizedKind[];
  stuck: Item[];
}

/** Works out what to run, or says why that cannot work. It changes nothing. */
export async function planRescue(
  client: Client,
  reference: string,
  { pull, render }: ChartOptions,
  namespace: string | undefined,
  choices: RescueChoices = {},
): Promise<RescuePlan> {
  const { inventory } = await withChart(reference, pull, (chart) => {
    const releaseName = render.releaseName ?? "rescue";
    return inspectChart(
      chart,
      renderOptions(chart, { ...render, releaseName, namespace: scratchName(chart.name, namespace) }),
    );
  });
  if (inventory.operators.every(isStandIn))
    throw cannotRescue(
      `${reference} renders no operator workload`,
      "Pass the values that switch it on with -f or --set.",
    );
  const terminating = await terminatingNamespaces(client);
  const finalized = finalizedKinds(inventory);
  const everywhere = await readerOf(client, inventory, finalized)();
  const isMeant = (item: Item): boolean => isStuck(item, terminating) && isCovered(item, namespace);
  const stuck = everywhere.filter(isMeant);
  const holding = finalized.filter(({ resource }) => stuck.some((item) => item.resource === resource));
  const kinds = finalized.filter((kind) => !kind.isTheirs || holding.includes(kind));
  if (stuck.length === 0) return { inventory, namespace, kinds, stuck, objects: [], warnings: [] };

  const [dead] = await findDeadWebhooks(client, (webhook) =>
    stuck.some(({ resource }) => intercepts(webhook, resource)),
  );
  if (dead)
    throw cannotRescue(
      `the ${describeDeadWebhook(dead)}, and would refuse every update`,
      `If it is gone for good, first run: ${kubectlCommand("delete", dead.configuration, choices.dryRun && "--dry-run=server")}`,
    );
  const search = await OperatorSearch.read(client, namespace);
  for (const item of uniqueBy(stuck, (one) => `${one.resource} ${one.namespace}`)) {
    const serving = await search.serving({ ...item, finalizer: item.finalizers[0] ?? "" });
    const rival = serving.find(({ running, operator }) => running && operator.namespace !== inventory.releaseNamespace);
    if (rival)
      throw cannotRescue(
        `${displayName(rival.operator)} is running and serves ${displayName(item)} already`,
        `See why it does not finish: ${doctorCommand(homeOf(item))}`,
      );
  }
  const ids = holding.flatMap(({ operators }) => operators);
  const others = everywhere.filter((item) => !isMeant(item));
  const stuckIn = {
    namespaces: unique(stuck.flatMap((item) => item.namespace ?? [])),
    terminating,
    hasBystanders: others.some((item) => item.finalizers.length > 0 || !terminating.includes(item.namespace ?? "")),
  };
  try {
    const served = finalized.filter((kind) => kind.operators.some((id) => ids.includes(id)));
    requireNoStrangers(others, served, clusterWideRescue(reference, { pull, render }, choices));
    const operators = inventory.operators.filter(({ id }) => ids.includes(id));
    return { inventory, namespace, kinds, stuck, ...copyOfOperators(inventory, operators, stuckIn) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const ways = [error.remedy, ...lastResorts(stuck, namespace, choices)];
    throw new Failure(error.message, ways.filter(Boolean).join("\n"), error.exitCode);
  }
}

/** No watch setting keeps an operator from a cluster-scoped object, and a finalizer that has run cannot be undone. */
function requireNoStrangers(others: Item[], served: FinalizedKind[], command: string): void {
  const stranger = others.find(
    (item) => !item.namespace && isStuck(item, []) && served.some(({ resource }) => resource === item.resource),
  );
  if (stranger)
    throw cannotRescue(
      `the operator would also finalize ${displayName(stranger)}, which no release of this namespace is known to own`,
      `To allow that: ${command}`,
    );
}

export interface Rescued {
  /** What is still stuck at the deadline. */
  report?: StuckReport;
  left?: Item[];
  /** The scratch namespace, if it did not go. */
  remains?: TerminatingNamespace;
}

/** Runs the operator until the finalizers have run, and removes it again whatever happens. */
export async function applyRescue(
  { client, signal }: { client: Client; signal?: AbortSignal },
  plan: RescuePlan,
  timeoutSeconds: number,
  onWait: (left: number) => void,
): Promise<Rescued> {
  const { inventory, namespace, kinds, objects } = plan;
  const scratch = inventory.releaseNamespace;
  const earlier = await tearDown(client, scratch);
  if (earlier || plan.stuck.length === 0) return { remains: earlier };
  const result: Rescued = {};
  try {
    await setUp(client, scratch, objects);
    const read = readerOf(client, inventory, kinds);
    const look = async (): Promise<Item[]> => {
      const terminating = await terminatingNamespaces(client);
      const left = (await read()).filter((item) => isStuck(item, terminating) && isCovered(item, namespace));
      if (left.length > 0) onWait(left.length);
      return left;
    };
    const left = await untilNone(look, Date.now() + timeoutSeconds * 1000, signal);
    if (left.length > 0) Object.assign(result, { left, report: await reportOnCopy(client, objects, scratch, left) });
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
