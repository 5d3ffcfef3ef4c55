import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { kubectlOn } from "../diagnose/kubectl.ts";
import { describeItem, firstLines } from "../diagnose/messages.ts";
import { inSteps } from "../drain/decide/schedule.ts";
import { serving } from "../drain/decide/snapshot.ts";
import { type DrainOptions, drain } from "../drain/drain.ts";
import { describeEvent, describeTrouble, describeVerdict, describeWarnings } from "../drain/messages.ts";
import { type DrainEvent, exitCodeOf, type Outcome } from "../drain/outcome.ts";
import { exitCodes, Failure, messageOf } from "../failure.ts";
import { tolerate } from "../kube/api-error.ts";
import { Client } from "../kube/client.ts";
import { podConnection } from "../kube/connection/pod-connection.ts";
import { configMaps, jobs, pathOf } from "../kube/paths.ts";
import type { HookPlan, Plan } from "../model/plan.ts";
import { findInstallations, kindsOf, withInstallations } from "../olm/installation.ts";
import { obstacleAsFailure } from "../olm/messages.ts";
import { removeInstallations } from "../olm/removal.ts";
import { pathOfOperator } from "../olm/resources.ts";
import { printable } from "../text.ts";
import { describeStandDown, waysOn } from "./messages.ts";
import { releaseStart } from "./release-start.ts";
import { reasonToStandDown, type StandDownReason } from "./stand-down.ts";
import { readPlan } from "./stored-plan.ts";

function say(...lines: string[]): void {
  for (const line of lines) console.log(printable(line));
}

/** Helm 4 shows the log as one line, so progress is rare and the verdict comes last. */
function progress(): (event: DrainEvent) => void {
  let lastAt = Date.now();
  return (event) => {
    if (event.type === "waiting" && Date.now() < lastAt + 60_000) return;
    lastAt = Date.now();
    say(describeEvent(event));
  };
}

// Helm removes a guard's Job a moment before the operator, and in that moment the operator seems to stay.
const removalMs = 3000;

/** If the drain leaves an object to a second install, it looks once more whether that is still there. */
async function drainTwiceIfShared(client: Client, plan: Plan, options: DrainOptions): Promise<Outcome> {
  const first = await drain(client, plan, options);
  const { judgements, snapshot } = first.assessment;
  const shared = judgements.some(
    ({ item }) => item.finalizers.length > 0 && serving(plan, snapshot.peers, item).length > 0,
  );
  if (first.status !== "drained" || !shared || Date.now() + 2 * removalMs > options.deadline) return first;
  await sleep(removalMs);
  const second = await drain(client, plan, options);
  return { ...second, deleted: first.deleted + second.deleted };
}

async function run(plan: HookPlan, jobName: string, checkOnly: boolean): Promise<number> {
  const stop = new AbortController();
  process.once("SIGTERM", () => stop.abort());
  // Argo CD creates hooks in any order, so the roles may arrive after the pod.
  const options = { warmUpMs: 15_000, onRetry: (error: Error) => say(`retrying ${error.message}`) };
  const client = new Client(podConnection(), options).within({ signal: stop.signal });
  const { namespace } = plan.release;
  const [job, standDown, ...found] = await Promise.all([
    client.find(pathOf(jobs, namespace, jobName)),
    client.find(pathOf(configMaps, namespace, plan.hook.standDown)),
    ...plan.operators.map((operator) => client.find(pathOfOperator(operator))),
  ]);
  // An account of the user's own may lack this right.
  const marker = await tolerate(client.find(pathOf(configMaps, namespace, plan.hook.start), { once: true }), 403);
  const operators = found.flatMap((operator) => operator ?? []);
  const now = Date.now() + client.clockOffsetMs;
  const { since, exact } = releaseStart(marker, operators, plan.hook.installing, now);
  const reason = reasonToStandDown({
    job,
    standDown,
    operators,
    since: marker && since,
    allowArgoCd: plan.hook.argocd,
    now,
  });
  const standsDown = (why: StandDownReason): number => {
    say(`finalizer-guard stands down and deletes nothing: ${describeStandDown(why, plan.release)}`);
    return exitCodes.done;
  };
  if (reason && reason.type !== "drained-already") return standsDown(reason);

  // Helm's clock started when it created the Job, however long the pod took to start.
  const deadline =
    Date.parse(job?.metadata.creationTimestamp ?? "") + plan.policy.timeoutSeconds * 1000 - client.clockOffsetMs;
  if (Date.now() > deadline) throw new Failure("its pod started too late", "Nothing was deleted.");
  const dryRun = plan.policy.dryRun || checkOnly || reason !== undefined;
  const policy = { ...plan.policy, dryRun, olderOnlyWarns: plan.policy.olderOnlyWarns && exact };
  const installations = await findInstallations(client, plan);
  const unnamed = installations.flatMap(kindsOf).find((kind) => !plan.kinds.some(({ resource }) => resource === kind));
  if (unnamed && !reason) throw new Failure(`the guard lacks ${unnamed}`, "Inject with --kind.");
  const outcome = await drainTwiceIfShared(client, withInstallations({ ...plan, since, policy }, installations), {
    deadline,
    signal: stop.signal,
    onEvent: progress(),
  });
  if (reason) {
    // The client that drained may have been killed a while ago.
    const late = outcome.assessment.going.find(({ hangs, item }) => hangs && item.created > reason.at);
    if (!late) return standsDown(reason);
    throw new Failure(
      `${describeItem(late.item)} came after the release was drained`,
      `Nothing was deleted. First run: ${kubectlOn("delete", "configmap", { name: plan.hook.standDown, namespace })}`,
    );
  }
  const unjudged = outcome.assessment.judgements.find(({ reason, hangs }) => hangs && reason.type === "unwatched");
  if (plan.hook.lostOperator && unjudged && policy.onStrand === "abort")
    throw new Failure(
      `the guard cannot follow ${plan.hook.lostOperator}, which may be the operator of ${describeItem(unjudged.item)}`,
      "Delete such objects first.",
    );
  if (checkOnly && outcome.status === "planned") {
    say("finalizer-guard checked: nothing is in the way");
    return exitCodes.done;
  }
  const [obstacle] = outcome.status === "drained" ? await removeInstallations(client, installations, deadline) : [];
  if (obstacle) throw obstacleAsFailure(obstacle);
  const { going, schedule } = outcome.assessment;
  if (outcome.status === "planned")
    say(
      ...firstLines(inSteps(going, schedule).flat(), ({ item, verdict }) => `would ${verdict} ${describeItem(item)}`),
    );
  say(...describeWarnings(outcome), ...describeTrouble(outcome));
  if (outcome.status !== "drained") say(...waysOn(plan, outcome));
  say(`finalizer-guard ${describeVerdict(outcome)}`);
  // After a dry run Helm must not go on to remove the operator.
  return outcome.status === "planned" ? exitCodes.refused : exitCodeOf[outcome.status];
}

export async function runHook(): Promise<void> {
  let plan: HookPlan | undefined;
  try {
    plan = readPlan(join(dirname(process.argv[1] ?? ""), "plan.json"));
    process.exitCode = await run(plan, process.argv[2] ?? "", process.argv[3] === "--check");
  } catch (error) {
    say(
      ...(plan ? waysOn(plan) : []),
      `finalizer-guard failed: ${messageOf(error)}${error instanceof Failure ? `. ${error.remedy}` : ""}`,
    );
    process.exitCode = exitCodes.error;
  }
}
