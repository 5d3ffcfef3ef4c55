import { writeFile } from "node:fs/promises";
import { verdictOfAnnotation, verdictSource } from "../../diagnose/verdict-event.ts";
import type { Client } from "../../kube/client.ts";
import { events, pathOf } from "../../kube/paths.ts";
import { type HookPlan, hookNamespace } from "../../model/plan.ts";
import type { Pod } from "../pod.ts";
import type { Situation } from "../situation.ts";

// A pod that is told to stop has five seconds.
const patienceMs = 3000;

/**
 * Flux, Argo CD and Terraform hide the log, so the verdict also goes into the termination message and two Events: on
 * the Job, and on something that outlives it. Each run overwrites those two, so retries cannot flood, and a success
 * takes back a failure. Whatever cannot be written is left out.
 */
export async function publishVerdict(
  client: Client,
  plan: HookPlan,
  { job, operators, marker }: Situation,
  pod: Pod,
  message: string,
  failed: boolean,
): Promise<void> {
  const namespace = hookNamespace(plan);
  const operator = operators.find(({ metadata }) => metadata.namespace === namespace);
  const subjects = {
    job: { apiVersion: "batch/v1", kind: "Job", metadata: job?.metadata ?? { name: pod.jobName } },
    release: operator ?? {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: marker?.metadata ?? { name: plan.hook.start },
    },
  };
  const brief = client.within({ deadline: Date.now() + patienceMs });
  const time = new Date(Date.now() + client.clockOffsetMs).toISOString();
  const writes = Object.entries(subjects).map(async ([suffix, { apiVersion, kind, metadata }]) => {
    const name = `${pod.jobName.replace(/-check$/, "")}.${suffix}`;
    const body = {
      metadata: { name, annotations: { [verdictOfAnnotation]: `${plan.release.namespace}/${plan.release.name}` } },
      involvedObject: { apiVersion, kind, namespace, name: metadata.name, uid: metadata.uid ?? null },
      type: failed ? "Warning" : "Normal",
      reason: failed ? "UninstallStopped" : "UninstallAllowed",
      message,
      source: { component: verdictSource },
      reportingComponent: verdictSource,
      firstTimestamp: time,
      lastTimestamp: time,
    };
    const options = { body, once: true };
    await brief
      .request("PATCH", pathOf(events, namespace, name), {
        ...options,
        contentType: "application/merge-patch+json",
      })
      .catch(() => (failed ? brief.request("POST", pathOf(events, namespace), options) : undefined));
  });
  await Promise.allSettled([writeFile(pod.terminationLog, message), ...writes]);
}
