import { distinct, mapParallel, unique } from "../collections.ts";
import { messageOf } from "../failure.ts";
import type { Client } from "../kube/client.ts";
import { events, jobs, pathOf, pods } from "../kube/paths.ts";
import { type Condition, displayName, type KubeObject, type ObjectName } from "../model/kube-object.ts";
import { containersOf, hookWeight, type Manifest, runsPod } from "../model/manifest.ts";
import type { ReleaseName } from "../model/plan.ts";
import { helmCommand, kubectlCommand } from "../printed-commands.ts";
import { indent, oneLine } from "../text.ts";
import { type Evidence, essenceOf, failingConditions, type Unreadable } from "./evidence.ts";
import { describeEvidence } from "./messages.ts";
import { type Pod, troublesOf } from "./pod-troubles.ts";
import { verdictSource } from "./verdict-event.ts";

/** A Job or a Pod among a release's delete hooks, whose last run has not succeeded. */
export interface StuckHook extends ObjectName {
  namespace: string;
  images: string[];
  /** It is the guard's, and not the chart's own. */
  ofGuard: boolean;
  /** Of one that is `deleted`, by its policy or its TTL, only Events tell. One that is `unseen` may be in order. */
  state: "unfinished" | "failed" | "deleted" | "unseen";
  evidence: Evidence[];
  /** What the guard said as it stopped the uninstall. */
  verdict?: string;
}

interface KubeEvent extends Pick<KubeObject, "metadata">, Condition {
  involvedObject: ObjectName & { uid?: string };
  reportingComponent?: string;
  lastTimestamp?: string | null;
}

type Run = KubeObject<unknown, { phase?: string; reason?: string; message?: string; conditions?: Condition[] }>;

type Finding = Pick<StuckHook, "state" | "evidence" | "verdict">;

const mostEvidence = 6;

/** In the order in which Helm runs them. `release.namespace` is where it is installed. No failed read throws. */
export async function stuckHooks(client: Client, release: ReleaseName, deleteHooks: Manifest[]): Promise<StuckHook[]> {
  const runnable = deleteHooks
    .filter((hook) => hook.metadata.name && runsPod(hook))
    .sort((one, other) => hookWeight(one) - hookWeight(other));
  const found = await mapParallel(runnable, 4, async (hook): Promise<StuckHook[]> => {
    const { name, namespace, labels } = hook.metadata;
    const named = { kind: hook.kind, name, namespace: namespace || release.namespace };
    const ofGuard = labels?.["app.kubernetes.io/name"] === verdictSource;
    const finding = await lookAt(client, named, ofGuard);
    const images = unique(containersOf(hook).flatMap(({ image }) => (image ? String(image) : [])));
    return finding ? [{ ...named, images, ofGuard, ...finding }] : [];
  });
  return found.flat();
}

export function describeStuckHook(hook: StuckHook): string[] {
  const { images, ofGuard, state, evidence, verdict } = hook;
  const states: Record<StuckHook["state"], string> = {
    unfinished: "has not finished",
    failed: "has failed",
    deleted: "has been deleted, and its Events show no success",
    unseen: "could not be seen",
  };
  const image = images.length > 0 ? ` (image ${oneLine(images.join(", "))})` : "";
  return [
    `${ofGuard ? "the guard's" : "the chart's"} hook ${displayName(hook)}${image} ${states[state]}`,
    ...[...evidence.map(describeEvidence), ...(verdict ? verdictLines(verdict) : [])].map(indent),
  ];
}

/** The hook does not know how this run reaches the cluster, so the commands in its ways on get those flags here. */
export function verdictLines(verdict: string, withWaysOn = true): string[] {
  const command = /(?<=: | && )(helm|kubectl) .*?(?= && | \(|$)/g;
  const complete = (typed: string, program: string): string =>
    typed + (program === "helm" ? helmCommand() : kubectlCommand()).slice(program.length);
  return verdict
    .trim()
    .split("\n")
    .flatMap((line) => (!line.startsWith("- ") ? line : withWaysOn ? line.replace(command, complete) : []));
}

async function lookAt(client: Client, hook: Required<ObjectName>, ofGuard: boolean): Promise<Finding | undefined> {
  const { kind, name, namespace } = hook;
  const unread: Evidence[] = [];
  const noting = <T>(what: Unreadable, reading: Promise<T[]>): Promise<T[]> =>
    reading.catch((error: unknown) => {
      unread.push({ type: "unreadable", what, message: messageOf(error) });
      return [];
    });
  const list = <T>(what: "events" | "pods", query: Record<string, string>): Promise<T[]> =>
    noting(
      what,
      client.list(pathOf({ events, pods }[what], namespace), (object: T) => object, { query, once: true }),
    );

  const reading = client.find<Run>(pathOf(kind === "Job" ? jobs : pods, namespace, name), { once: true });
  const [live] = await noting(
    "status",
    reading.then((found) => [found]),
  );
  const seen = unread.length === 0;
  if (live && hasEnded(live, "Complete", "Succeeded")) return undefined;

  const recorded = await list<KubeEvent>("events", {
    fieldSelector: `involvedObject.kind=${kind},involvedObject.name=${name}`,
  });
  const own = ofLastRun(recorded, live);
  // No Event tells how a Pod ended, so one that started may have succeeded.
  if (!live && own.some(({ reason }) => reason === "Completed" || reason === "Started")) return undefined;
  const ofJob = async (): Promise<Pod[]> =>
    (await list<Pod>("pods", { labelSelector: `job-name=${name}` })).filter(({ metadata }) =>
      metadata.ownerReferences?.some(({ uid }) => uid === live?.metadata.uid),
    );
  const pod = !live ? undefined : kind === "Pod" ? (live as Pod) : newest(await ofJob());
  const podName = pod?.metadata.name ?? lastPodMade(own);
  const ofPod =
    kind === "Job" && podName
      ? await list<KubeEvent>("events", { fieldSelector: `involvedObject.kind=Pod,involvedObject.name=${podName}` })
      : [];

  const warnings = [...own, ...ofPod].filter(({ type }) => type === "Warning");
  const isVerdict = ({ reportingComponent }: KubeEvent): boolean => reportingComponent === verdictSource;
  const ended = pod?.status?.containerStatuses?.[0]?.state?.terminated;
  const verdict = ofGuard ? (ended?.exitCode && ended.message) || warnings.findLast(isVerdict)?.message : undefined;
  const shown = [
    ...(pod ? stateOf(pod, verdict) : []),
    ...(live?.kind === "Job" ? failingConditions(live).filter(isNotInterim) : []),
    ...warnings
      .filter((event) => !isVerdict(event))
      .map((event): Evidence => ({ type: "event", event: essenceOf(event) })),
  ];
  // Most hooks that are absent have never been made.
  if (!live && shown.length === 0 && !verdict)
    return unread.length > 0 ? { state: "unseen", evidence: unread } : undefined;
  if (live && !pod && unread.length === 0) shown.unshift({ type: "no-pod" });
  return {
    state: live ? (hasEnded(live, "Failed", "Failed") ? "failed" : "unfinished") : seen ? "deleted" : "unseen",
    evidence: [...withoutEchoes(shown).slice(0, mostEvidence), ...distinct(unread)],
    verdict,
  };
}

/** A Job tells by a condition, and a Pod by its phase. */
function hasEnded({ status }: Run, condition: string, phase: string): boolean {
  return (
    status?.phase === phase || Boolean(status?.conditions?.some((it) => it.type === condition && it.status === "True"))
  );
}

function timeOf({ lastTimestamp, metadata }: KubeEvent): number {
  return Date.parse(lastTimestamp ?? metadata.creationTimestamp ?? "");
}

/** Helm makes a hook anew for each try, under the same name. A guard that may not read its Job knows no UID. */
function ofLastRun(recorded: KubeEvent[], live: Run | undefined): KubeEvent[] {
  const inOrder = recorded.toSorted((one, other) => timeOf(one) - timeOf(other));
  const uid = live?.metadata.uid ?? inOrder.findLast(({ involvedObject }) => involvedObject.uid)?.involvedObject.uid;
  const first = inOrder.find(({ involvedObject }) => involvedObject.uid === uid);
  const began = live ? Date.parse(live.metadata.creationTimestamp ?? "") : first ? timeOf(first) : 0;
  return inOrder.filter((event) =>
    event.involvedObject.uid ? event.involvedObject.uid === uid : timeOf(event) >= began,
  );
}

/** The Job controller names the pod only in its message. */
function lastPodMade(ofJob: KubeEvent[]): string | undefined {
  return /: ([\w.-]+)$/.exec(ofJob.findLast(({ reason }) => reason === "SuccessfulCreate")?.message ?? "")?.[1];
}

function newest(made: Pod[]): Pod | undefined {
  const born = ({ metadata }: Pod): number => Date.parse(metadata.creationTimestamp ?? "");
  return made.toSorted((one, other) => born(one) - born(other)).at(-1);
}

/** Unlike an operator's, a hook's pod is worth a line also while it runs. The verdict is quoted whole elsewhere. */
function stateOf(pod: Pod, verdict: string | undefined): Evidence[] {
  const { phase, reason, message } = (pod as Run).status ?? {};
  const containers = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
  const troubles = troublesOf(pod).map((trouble): Evidence => {
    if (trouble.type !== "container") return trouble;
    const ended = containers.find(({ name }) => name === trouble.container)?.state?.terminated;
    if (!ended?.exitCode) return trouble;
    const said = [`exit code ${ended.exitCode}`, ended.message !== verdict && ended.message];
    return { ...trouble, state: { reason: ended.reason, message: said.filter(Boolean).join(": ") } };
  });
  const ofPod = [`pod ${pod.metadata.name} is ${phase ?? "Pending"}`, reason, message].filter(Boolean).join(": ");
  return reason || troubles.length === 0 ? [{ type: "quoted", message: oneLine(ofPod) }, ...troubles] : troubles;
}

/** `FailureTarget` only announces `Failed`, and a Job that runs is not suspended. */
function isNotInterim(evidence: Evidence): boolean {
  return evidence.type === "condition" && evidence.condition.type === "Failed";
}

/** Events repeat what a status says, and each other, with the name of another pod each time. */
function withoutEchoes(evidence: Evidence[]): Evidence[] {
  const reasonOf = (one: Evidence): string | undefined =>
    one.type === "event"
      ? one.event.reason
      : one.type === "container"
        ? one.state?.reason
        : "condition" in one
          ? one.condition.reason
          : undefined;
  return evidence.filter(
    (one, index) =>
      one.type !== "event" || !evidence.slice(0, index).some((earlier) => reasonOf(earlier) === reasonOf(one)),
  );
}
