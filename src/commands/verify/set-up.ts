import { unique } from "../../collections.ts";
import { crdsIn } from "../../detect/kinds/crds.ts";
import { describeEvidence } from "../../diagnose/messages.ts";
import { type Pod, podTroubles, troublesOf } from "../../diagnose/pod-troubles.ts";
import { findOperators } from "../../drain/observe/operators.ts";
import { Failure } from "../../failure.ts";
import { HelmError, helm } from "../../helm/run.ts";
import { pathOf, pods } from "../../kube/paths.ts";
import { untilNone } from "../../kube/removal.ts";
import { displayName } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import type { Operator } from "../../model/operator.ts";
import { indent } from "../../text.ts";
import { createAll } from "./create-objects.ts";
import type { Look } from "./footprint/footprint.ts";
import type { Trial } from "./trial.ts";

/** Installs the chart, creates the samples, and waits until the operator has taken the objects on. */
export async function setUp(trial: Trial): Promise<Look> {
  const { plan, footprint, report, timeoutMs, settleMs } = trial;
  // The chart may need CRDs that a sibling chart ships.
  const definitions = crdsIn(plan.samples).map(({ manifest }) => manifest);
  await createAll(trial, definitions);
  report({ type: "installing", namespace: plan.release.namespace });
  await install(trial);
  report({ type: "awaiting-operator" });
  await requireOperators(trial);
  const samples = plan.samples.filter((sample) => !definitions.includes(sample));
  if (samples.length > 0) report({ type: "samples", amount: samples.length });
  await createAll(trial, samples);
  // An operator may first have to win its lease, so the first finalizer gets longer.
  const look = await footprint.watch(
    trial,
    Date.now() + timeoutMs,
    async (now, quietMs) =>
      quietMs >= settleMs * (footprint.finalized.size > 0 ? 1 : 3) && !(await hasStartingPod(trial, now)),
  );
  report({ type: "taken-on", objects: [...footprint.finalized.values()] });
  return look;
}

/** How long Helm gets for a step. Its own deadline comes first, since its message says more. */
export function helmPatience({ timeoutMs }: Trial): { flag: string; timeoutSeconds: number } {
  const seconds = Math.ceil(timeoutMs / 1000);
  return { flag: `--timeout=${seconds}s`, timeoutSeconds: 2 * seconds + 60 };
}

async function install(trial: Trial, attempt = 1): Promise<void> {
  const { plan, signal } = trial;
  signal?.throwIfAborted();
  const { flag, timeoutSeconds } = helmPatience(trial);
  const { name, namespace } = plan.release;
  const remedy = "Make `helm install` succeed first. Pass the values that the chart needs with -f or --set.";
  try {
    const words = ["install", `--namespace=${namespace}`, flag, ...plan.valueFlags, "--", name, plan.chart.folder];
    await helm(words, remedy, { timeoutSeconds });
  } catch (error) {
    if (!(error instanceof HelmError)) throw error;
    // Helm may look for a kind a moment before discovery lists it. It has then installed only the CRDs.
    if (attempt < 3 && error.message.includes("ensure CRDs are installed first")) return install(trial, attempt + 1);
    throw new Failure(`${plan.chart.shownAs} does not install: ${error.message}`, remedy);
  }
}

async function requireOperators({ client, signal, plan, timeoutMs }: Trial): Promise<void> {
  const operators = plan.inventory.operators
    .filter(({ manifest }) => groupOf(manifest) === "apps")
    .map(({ id, kind, name, namespace }) => ({ id, kind, name, namespace }));
  const starting = async (): Promise<Operator[]> =>
    (await findOperators(client, { operators })).filter(({ ready, stopped }) => !ready && !stopped);
  const [late] = await untilNone(starting, Date.now() + timeoutMs, signal);
  if (!late) return;
  const troubles = (await podTroubles(client, late)).map(describeEvidence).map(indent);
  throw new Failure(
    [`the operator ${displayName(late)} did not become ready`, ...troubles].join("\n"),
    "Load its image into the cluster, pass the values that it needs, or give it longer with --timeout.",
  );
}

/** A pod that the operator has made may be the one that sets a finalizer. One that cannot start is not waited for. */
export async function hasStartingPod({ client }: Trial, { made }: Look): Promise<boolean> {
  const ours = made.filter(({ resource, terminating }) => resource === "pods" && !terminating);
  const isStarting = (pod: Pod): boolean =>
    ours.some(({ uid }) => uid === pod.metadata.uid) &&
    !pod.status?.conditions?.some(
      ({ type, status, reason }) => type === "Ready" && (status === "True" || reason === "PodCompleted"),
    ) &&
    troublesOf(pod).every(
      (trouble) =>
        trouble.type === "container" && /^(ContainerCreating|PodInitializing)$/.test(trouble.state?.reason ?? ""),
    );
  const places = unique(ours.map(({ namespace }) => namespace));
  return (await Promise.all(places.map((place) => client.list(pathOf(pods, place), isStarting)))).flat().includes(true);
}
