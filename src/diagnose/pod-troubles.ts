import type { Client } from "../kube/client.ts";
import { pathOf, pods } from "../kube/paths.ts";
import type { Condition, KubeObject } from "../model/kube-object.ts";
import type { Operator } from "../model/operator.ts";
import { labelQuery } from "../model/selector.ts";
import { type Evidence, essenceOf, orUnreadable } from "./evidence.ts";

interface ContainerStatus {
  name: string;
  restartCount?: number;
  state?: { waiting?: Condition; terminated?: Condition & { exitCode?: number } };
}

export type Pod = KubeObject<
  unknown,
  { conditions?: Condition[]; containerStatuses?: ContainerStatus[]; initContainerStatuses?: ContainerStatus[] }
>;

/** What is wrong with an operator's pods. Empty if nothing is. */
export function podTroubles(client: Client, { namespace, podLabels, ready }: Operator): Promise<Evidence[]> {
  const listed = client.list(pathOf(pods, namespace), troublesOf, {
    query: { labelSelector: labelQuery(podLabels) },
    once: true,
  });
  return orUnreadable(
    "pods",
    listed.then((found) => (found.length === 0 && !ready ? [{ type: "no-pod" }] : found.flat().slice(0, 4))),
  );
}

export function showsCrash(evidence: Evidence): boolean {
  return (
    evidence.type === "container" && ["CrashLoopBackOff", "Error", "OOMKilled"].includes(evidence.state?.reason ?? "")
  );
}

export function troublesOf({ metadata: { name: pod }, status = {} }: Pod): Evidence[] {
  const unscheduled = (status.conditions ?? [])
    .filter(({ type, status }) => type === "PodScheduled" && status === "False")
    .map((condition): Evidence => ({ type: "unscheduled", pod, condition: essenceOf(condition) }));
  const containers = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])].flatMap(
    ({ name: container, state, restartCount: restarts = 0 }): Evidence[] => {
      const trouble = state?.waiting ?? (state?.terminated?.reason === "Completed" ? undefined : state?.terminated);
      return trouble || restarts
        ? [{ type: "container", pod, container, state: trouble && essenceOf(trouble), restarts }]
        : [];
    },
  );
  return [...unscheduled, ...containers];
}
