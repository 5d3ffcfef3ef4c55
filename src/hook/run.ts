import { describeItem, firstLines } from "../diagnose/messages.ts";
import { inSteps } from "../drain/decide/schedule.ts";
import { drain } from "../drain/drain.ts";
import { describeEvent, describeTrouble, describeVerdict, describeWarnings } from "../drain/messages.ts";
import { type DrainEvent, exitCodeOf } from "../drain/outcome.ts";
import { exitCodes, Failure, messageOf } from "../failure.ts";
import { Client } from "../kube/client.ts";
import { podConnection } from "../kube/connection/pod-connection.ts";
import { configMaps, jobs, pathOf } from "../kube/paths.ts";
import type { HookPlan } from "../model/plan.ts";
import { findInstallations, kindsOf, withInstallations } from "../olm/installation.ts";
import { obstacleAsFailure } from "../olm/messages.ts";
import { removeInstallations } from "../olm/removal.ts";
import { pathOfOperator } from "../olm/resources.ts";
import { printable } from "../text.ts";
import { describeStandDown, waysOn } from "./messages.ts";
import { reasonToStandDown } from "./stand-down.ts";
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

async function run(plan: HookPlan, jobName: string, checkOnly: boolean): Promise<number> {
  const stop = new AbortController();
  process.once("SIGTERM", () => stop.abort());
  // Argo CD creates hooks in any order, so the roles may arrive after the pod.
  const options = { warmUpMs: 15_000, onRetry: (error: Error) => say(`retrying ${error.message}`) };
  const client = new Client(podConnection(), options).within({ signal: stop.signal });
  const { namespace } = plan.release;
  const [job, standDown, ...operators] = await Promise.all([
    client.find(pathOf(jobs, namespace, jobName)),
    client.find(pathOf(configMaps, namespace, plan.hook.standDown)),
    ...plan.operators.map((operator) => client.find(pathOfOperator(operator))),
  ]);
  const reason = reasonToStandDown({
    job,
    standDown,
    operators: operators.flatMap((found) => found ?? []),
    allowArgoCd: plan.hook.argocd,
    now: Date.now() + client.clockOffsetMs,
  });
  if (reason) {
    say(`finalizer-guard stands down and deletes nothing: ${describeStandDown(reason, plan.release)}`);
    return exitCodes.done;
  }

  // Helm's clock started when it created the Job, however long the pod took to start.
  const deadline =
    Date.parse(job?.metadata.creationTimestamp ?? "") + plan.policy.timeoutSeconds * 1000 - client.clockOffsetMs;
  if (Date.now() > deadline) throw new Failure("its pod started too late", "Nothing was deleted.");
  const policy = { ...plan.policy, dryRun: plan.policy.dryRun || checkOnly };
  const installations = await findInstallations(client, plan);
  const unnamed = installations.flatMap(kindsOf).find((kind) => !plan.kinds.some(({ resource }) => resource === kind));
  if (unnamed) throw new Failure(`the guard lacks ${unnamed}`, "Inject with --kind.");
  const outcome = await drain(client, withInstallations({ ...plan, policy }, installations), {
    deadline,
    signal: stop.signal,
    onEvent: progress(),
  });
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
    plan = readPlan(new URL("plan.json", import.meta.url));
    process.exitCode = await run(plan, process.argv[2] ?? "", process.argv[3] === "--check");
  } catch (error) {
    say(
      ...(plan ? waysOn(plan) : []),
      `finalizer-guard failed: ${messageOf(error)}${error instanceof Failure ? `. ${error.remedy}` : ""}`,
    );
    process.exitCode = exitCodes.error;
  }
}
