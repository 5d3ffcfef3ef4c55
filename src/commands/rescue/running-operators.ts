import { uniqueBy } from "../../collections.ts";
import { stopCommand } from "../../diagnose/kubectl.ts";
import { describeReadFailures } from "../../diagnose/messages.ts";
import { exitCodes, Failure } from "../../failure.ts";
import type { Client } from "../../kube/client.ts";
import { pathOf, pods } from "../../kube/paths.ts";
import type { Item } from "../../model/item.ts";
import { type Condition, displayName, type KubeObject } from "../../model/kube-object.ts";
import type { Operator } from "../../model/operator.ts";
import { labelQuery } from "../../model/selector.ts";
import { OperatorSearch } from "../doctor/operator-search.ts";
import { doctorCommand, narrowed, type RescueChoices, removalCommand } from "./next-commands.ts";

/** A running operator, and an object that it could finalize. */
export interface Rival {
  operator: Operator;
  item: Item;
}

type Pod = KubeObject<unknown, { conditions?: (Condition & { lastTransitionTime?: string })[] }>;

/** Enough for a new pod to win its lease, which takes 15 seconds by default, and to work through its objects. */
export const timeToSeeMs = 30_000;

export async function findRivals(client: Client, finalizer: string, items: Item[]): Promise<Rival[]> {
  if (items.length === 0) return [];
  const search = await OperatorSearch.read(client, undefined);
  if (search.readFailures.length > 0) {
    throw new Failure(
      `cannot tell whether an operator serves ${finalizer}: ${describeReadFailures(search.readFailures).join("; ")}`,
      "Use an identity that may list workloads and RBAC in the whole cluster.",
      exitCodes.refused,
    );
  }
  const rivals: Rival[] = [];
  for (const item of uniqueBy(items, ({ resource, namespace }) => `${resource} ${namespace}`))
    for (const { operator, running } of await search.serving({ ...item, finalizer }))
      if (running) rivals.push({ operator, item });
  return uniqueBy(rivals, ({ operator }) => operator.uid);
}

export function stillServed(
  { operator, item }: Rival,
  { finalizer, items, namespace }: { finalizer: string; items: Item[]; namespace?: string },
  choices: RescueChoices,
): Failure {
  const place = narrowed(items, namespace);
  const stop = stopCommand(operator) + (choices.dryRun ? " --dry-run=server" : "");
  const ways = [
    `See why it does not: ${doctorCommand(place)}`,
    `If the operator no longer knows this finalizer, remove the finalizer and leave the operator running: ${removalCommand(finalizer, place, { ...choices, retired: true })}`,
    // A pod that has outlived its workload cannot be scaled, and nothing would bring it back.
    ...(operator.kind === "Pod"
      ? []
      : [`If the operator knows the finalizer and can never finish, stop the operator first: ${stop}`]),
  ];
  const cause = `${displayName(operator)} is running, and could finalize ${displayName(item)}`;
  return new Failure(cause, ways.join("\n"), exitCodes.refused);
}

/** How much longer these operators need, until each has been ready beside the last deletion for long enough. */
export async function timeLeftToSee(client: Client, rivals: Rival[], deletedAt: number): Promise<number> {
  const now = Date.now() + client.clockOffsetMs;
  const readySince = ({ status }: Pod): number[] =>
    (status?.conditions ?? [])
      .filter(({ type, status }) => type === "Ready" && status === "True")
      .map(({ lastTransitionTime = "" }) => Date.parse(lastTransitionTime) || now);
  const times = await Promise.all(
    rivals.map(async ({ operator: { namespace, podLabels } }) => {
      const options = { query: { labelSelector: labelQuery(podLabels) }, once: true };
      const since = (await client.list(pathOf(pods, namespace), readySince, options).catch(() => [])).flat();
      // What does not show since when it runs may have started just now.
      return since.length > 0 ? since : [now];
    }),
  );
  return Math.max(0, Math.min(now, Math.max(deletedAt, ...times.flat())) + timeToSeeMs - now);
}
