import { unique } from "../collections.ts";
import type { Operator } from "../drain/observe/operators.ts";
import { messageOf } from "../failure.ts";
import type { Client } from "../kube/client.ts";
import { endpoint, pathOf, pods } from "../kube/paths.ts";
import type { Item } from "../model/item.ts";
import type { Condition, KubeObject } from "../model/kube-object.ts";
import { labelQuery } from "../model/selector.ts";
import { oneLine } from "../text.ts";

interface ContainerStatus {
  name: string;
  restartCount?: number;
  state?: { waiting?: Condition; terminated?: Condition };
}

type Pod = KubeObject<
  unknown,
  { conditions?: Condition[]; containerStatuses?: ContainerStatus[]; initContainerStatuses?: ContainerStatus[] }
>;

/** A diagnosis is given whatever fails on the way, and says what it could not see. */
export function orExcuse(what: string, lines: Promise<string[]>): Promise<string[]> {
  return lines.catch((error: unknown) => [`could not read ${what}: ${oneLine(messageOf(error), 160)}`]);
}

function explain({ reason, message }: Condition): string {
  return oneLine([reason, message].filter(Boolean).join(": "));
}

/** Conditions that report a fault. Some, like Strimzi's NotReady, do so by being true. */
export function failingConditions(object: KubeObject | undefined): string[] {
  const conditions = (object?.status as { conditions?: Condition[] } | undefined)?.conditions;
  return (Array.isArray(conditions) ? conditions : [])
    .filter(
      (condition) =>
        condition?.status ===
        (/NotReady|Error|Fail|Degraded|Blocked|Stalled|Remaining/.test(String(condition?.type)) ? "True" : "False"),
    )
    .map((condition) =>
      `condition ${oneLine(String(condition.type))}=${condition.status} ${explain(condition)}`.trim(),
    );
}

/** What an object says of itself, and the warnings recorded about it. */
export async function evidenceOn(client: Client, item: Item, path: string): Promise<string[]> {
  const query = { fieldSelector: `involvedObject.uid=${item.uid},type=Warning` };
  const warnings = client.list(
    pathOf(endpoint("v1", "events"), item.namespace ?? "default"),
    (event: Condition) => `event ${explain(event)}`,
    { query, once: true },
  );
  const found = await Promise.all([
    orExcuse("its status", client.find(path, { once: true }).then(failingConditions)),
    orExcuse(
      "its events",
      warnings.then((lines) => unique(lines).slice(-3)),
    ),
  ]);
  return found.flat();
}

/** What is wrong with an operator's pods. Empty if nothing is. */
export function podTroubles(client: Client, { namespace, podLabels, ready }: Operator): Promise<string[]> {
  const troubles = ({ metadata, status = {} }: Pod): string[] => {
    const unscheduled =
      status.conditions?.filter(({ type, status }) => type === "PodScheduled" && status === "False") ?? [];
    const containers = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])].flatMap(
      ({ name, state, restartCount }) => {
        const trouble = state?.waiting ?? (state?.terminated?.reason === "Completed" ? undefined : state?.terminated);
        return trouble || restartCount
          ? [`container ${name}: ${trouble ? explain(trouble) : "running"} (${restartCount ?? 0} restarts)`]
          : [];
      },
    );
    return [...unscheduled.map(explain), ...containers].map((line) => `pod ${metadata.name}: ${line}`);
  };
  const listed = client.list(pathOf(pods, namespace), troubles, {
    query: { labelSelector: labelQuery(podLabels) },
    once: true,
  });
  return orExcuse(
    "its pods",
    listed.then((lines) => (lines.length === 0 && !ready ? ["it has no pod"] : lines.flat().slice(0, 4))),
  );
}
