import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { crdResource } from "../../detect/kinds/named-in-rules.ts";
import { grantsOf } from "../../detect/operators/rbac.ts";
import { describeReadFailures } from "../../diagnose/messages.ts";
import { Failure } from "../../failure.ts";
import { isGuardObject } from "../../guard/names.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { Item } from "../../model/item.ts";
import type { Metadata } from "../../model/kube-object.ts";
import { containersOf } from "../../model/manifest.ts";
import { cleanUp, type Remains } from "./clean-up/clean-up.ts";
import { endKilledRescue } from "./clean-up/free.ts";
import type { RunFacts } from "./footprint/attribution.ts";
import { Footprint, seeAll } from "./footprint/footprint.ts";
import type { Sighting } from "./footprint/sighting.ts";
import { requireLearnable } from "./learn/config-edit.ts";
import { type Learnt, learn } from "./learn/learn.ts";
import { planVerify, requireRoom, type VerifyPlan } from "./plan.ts";
import { createNamespace, findKilledRun, withHeartbeat } from "./run-namespace.ts";
import { readSamples } from "./samples.ts";
import { setUp } from "./set-up.ts";
import type { Patience, Trial } from "./trial.ts";
import { tryUninstall, type Verdict } from "./try-uninstall.ts";

export interface VerifyRequest extends ChartOptions, Patience, Pick<Trial, "report"> {
  samples: string[];
  learn: boolean;
}

export interface Verification {
  plan: VerifyPlan;
  /** The objects that had a finalizer. Without one, nothing is proved. */
  finalized: Item[];
  /** The kinds of which there was an object. */
  tried: string[];
  verdict?: Verdict;
  learnt?: Learnt;
  /** What ended the run early. The cluster has been cleaned up all the same. */
  error?: unknown;
  remains: Remains;
}

/** `present` is given the result while the chart's files are still there. */
export async function verify<T>(
  cluster: Cluster,
  reference: string,
  request: VerifyRequest,
  present: (verification: Verification) => T,
): Promise<T> {
  const samples = await readSamples(request.samples);
  return withChart(reference, request.pull, async (chart) => {
    if (request.learn) requireLearnable(chart);
    const { client, context, signal } = cluster;
    let plan = await planVerify(client, chart, request.render, samples);
    const remains = await cleanUpKilledRun(cluster, plan, request);
    if (remains?.objects.length) return present({ plan, finalized: [], tried: [], remains, error: notClean() });
    // That run's CRDs were among the cluster's APIs.
    if (remains) plan = await planVerify(client, chart, request.render, samples);
    const before = await seeEverything(cluster);
    requireRoom(plan, before, context);
    signal.throwIfAborted();
    // From here on Ctrl-C must not lose track of anything.
    const namespace = await createNamespace(client.within({}), plan);
    const trial = trialOf(cluster, plan, request, plan, namespace, before);
    return present(await withHeartbeat(client.within({}), namespace, () => run(trial, request.learn)));
  });
}

async function run(trial: Trial, learning: boolean): Promise<Verification> {
  const { plan, footprint } = trial;
  const attempt = async (): Promise<Pick<Verification, "verdict" | "learnt">> => {
    const look = await setUp(trial);
    if (learning) return { learnt: await learn(trial, look) };
    const verdict = await tryUninstall(trial);
    // After Ctrl-C every list fails, which says nothing of the chart.
    trial.signal?.throwIfAborted();
    return { verdict };
  };
  const outcome = await attempt().catch((error: unknown) => ({ error }));
  const shown = { finalized: [...footprint.finalized.values()], tried: [...footprint.resources] };
  const remains = await cleanUp({ ...trial, client: trial.client.within({}), signal: undefined });
  return { plan, ...shown, ...outcome, remains };
}

async function cleanUpKilledRun(
  cluster: Cluster,
  plan: VerifyPlan,
  request: VerifyRequest,
): Promise<Remains | undefined> {
  const { namespace } = plan.release;
  const killed = await findKilledRun(cluster, namespace, () => request.report({ type: "earlier-run" }));
  if (!killed) return undefined;
  request.report({ type: "killed-run" });
  const { metadata, note } = killed;
  const before = (await seeEverything(cluster)).filter(({ created }) => created < createdAt(metadata));
  const trial = trialOf(
    cluster,
    plan,
    request,
    { ...note, killed: true, release: { name: note.release, namespace } },
    metadata,
    before,
  );
  return withHeartbeat(cluster.client, metadata, async () => {
    await endKilledRescue(trial);
    return cleanUp(trial);
  });
}

function notClean(): Failure {
  return new Failure(
    "what an earlier verify of this chart made is still in the cluster",
    "Use a new throwaway cluster.",
  );
}

function createdAt({ creationTimestamp = "" }: Metadata): number {
  return Date.parse(creationTimestamp);
}

function trialOf(
  { client, signal }: Cluster,
  plan: VerifyPlan,
  { timeoutMs, settleMs, report }: VerifyRequest,
  { release, named, crds, killed }: Pick<RunFacts, "release" | "named" | "crds" | "killed">,
  namespace: Metadata,
  before: Sighting[],
): Trial {
  const grants = plan.manifests
    .filter((manifest) => containersOf(manifest).length > 0 && !isGuardObject(manifest))
    .flatMap((workload) => grantsOf(workload, plan.manifests, release.namespace));
  const since = createdAt(namespace);
  const facts = { release, named, crds, killed, grants, since, before: new Map(before.map((one) => [one.uid, one])) };
  const prefixes = plan.inventory.carriers.flatMap(({ finalizers = [] }) => finalizers);
  return { client, signal, plan, footprint: new Footprint(facts, prefixes), timeoutMs, settleMs, report };
}

/** Who may not see everything can prove nothing, and could not clean up. */
async function seeEverything({ client, context }: Cluster): Promise<Sighting[]> {
  const { seen, readFailures } = await seeAll(client);
  const needed = readFailures.filter(
    ({ forbidden, what }) => forbidden || (what.type === "resource" && what.resource === crdResource),
  );
  if (needed.length === 0) return seen;
  throw new Failure(
    `verify has to list every kind in the cluster, and ${describeReadFailures(needed).join("; ")}`,
    `Nothing was changed. Run it as an administrator of the cluster of context ${context}.`,
  );
}
