import { setMaxListeners } from "node:events";
import { dirname, join } from "node:path";
import { describeEvent } from "../drain/messages.ts";
import type { DrainEvent } from "../drain/outcome.ts";
import { exitCodes } from "../failure.ts";
import { Client } from "../kube/client.ts";
import { podConnection } from "../kube/connection/pod-connection.ts";
import { hookNamespace } from "../model/plan.ts";
import { printable } from "../text.ts";
import { runHook } from "./run.ts";
import { readPlan } from "./stored-plan.ts";
import { describeError } from "./verdict/messages.ts";

function say(...lines: string[]): void {
  for (const line of lines) console.log(printable(line));
}

let lastAt = Date.now();

/** Helm 4 shows the log as one line, so progress is rare and the verdict comes last. */
function onEvent(event: DrainEvent): void {
  if (event.type === "waiting" && Date.now() < lastAt + 60_000) return;
  lastAt = Date.now();
  say(describeEvent(event));
}

try {
  const [, script = "", jobName = "", flag] = process.argv;
  const plan = readPlan(join(dirname(script), "plan.json"));
  const stop = new AbortController();
  // Every request that waits for its retry listens.
  setMaxListeners(0, stop.signal);
  process.once("SIGTERM", () => stop.abort());
  const client = new Client(podConnection(), {
    // Argo CD creates hooks in any order, so the roles may arrive after the pod.
    warmUpMs: 15_000,
    forbiddenIsFinal: plan.hook.borrowed,
    onRetry: (error) => say(`retrying ${error.message}`),
  });
  const { log, exitCode } = await runHook(client, plan, {
    jobName,
    actual: { jobName: process.env.JOB_NAME || jobName, namespace: process.env.POD_NAMESPACE || hookNamespace(plan) },
    checkOnly: flag === "--check",
    standDownFolder: "/finalizer-guard-stand-down",
    terminationLog: "/dev/termination-log",
    signal: stop.signal,
    onEvent,
  });
  say(...log);
  process.exitCode = exitCode;
} catch (error) {
  say(`finalizer-guard ${describeError(error)}`);
  process.exitCode = exitCodes.error;
}
