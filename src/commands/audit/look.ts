import type { Assessment } from "../../drain/decide/assess.ts";
import { Observer, type ObserverOptions } from "../../drain/observe/observer.ts";
import type { Client } from "../../kube/client.ts";
import type { Item } from "../../model/item.ts";
import type { Plan } from "../../model/plan.ts";

/** The engine's first look, which deletes nothing and waits for no operator. It takes `drained` for deleted. */
export function lookOnce(
  client: Client,
  plan: Plan,
  drained: Item[] = [],
  onObject?: ObserverOptions["onObject"],
): Promise<Assessment> {
  const departed = new Map(drained.map(({ uid, resource }) => [uid, resource]));
  const removedEarlier = (_: string, { uid }: { uid: string }): boolean => departed.has(uid);
  return new Observer(plan, { onObject, removedEarlier }).look(client, { departed, orphaned: new Set() }, false);
}
