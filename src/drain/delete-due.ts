import { groupBy, mapParallel } from "../collections.ts";
import { ApiError } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import type { Plan } from "../model/plan.ts";
import type { Judgement } from "./decide/verdict.ts";
import { deleteJudged } from "./delete-judged.ts";
import type { DeleteHistory } from "./history.ts";
import type { DrainEvent } from "./outcome.ts";

const width = 16;

/** One round's deletes. False if an object has changed, so that it has to be judged anew. */
export async function deleteDue(
  client: Client,
  { policy }: Plan,
  due: Judgement[],
  history: DeleteHistory,
  deadline: number,
  onEvent?: (event: DrainEvent) => void,
): Promise<boolean> {
  const todo = due.filter(({ item, verdict }) => verdict === "delete" && !item.terminating);
  const fresh = todo.filter(({ item }) => !history.refusals.has(item.uid));
  for (const [resource, { length }] of groupBy(fresh, ({ item }) => item.resource))
    onEvent?.({ type: "deleting", resource, count: length });
  let unchanged = true;
  history.round++;
  await mapParallel(todo, width, async (target) => {
    if (Date.now() >= deadline) return;
    try {
      const result = await deleteJudged(client, target.item, policy.orphan);
      if (result === "deleted") history.recordDelete(target);
      if (result === "changed") unchanged = false;
    } catch (error) {
      // A webhook may refuse only while something else exists, so the next round asks again.
      if (!(error instanceof ApiError && error.refusedBy)) throw error;
      history.refusals.set(target.item.uid, error.detail);
    }
  });
  return unchanged;
}
