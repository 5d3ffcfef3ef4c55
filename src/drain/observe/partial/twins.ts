import type { Client } from "../../../kube/client.ts";
import type { Operator, Peer } from "../../../model/operator.ts";
import type { Owner } from "../../../model/owner.ts";
import type { Plan, PlannedKind } from "../../../model/plan.ts";
import { findPeers } from "../peers.ts";

/** Second installs of an operator with no kind of its own. Many programs may update a Service, so only the same counts. */
export async function findTwins(client: Client, plan: Plan, operators: Operator[], ours: Owner): Promise<Peer[]> {
  if (operators.length === 0 || plan.kinds.some(({ role }) => role === "managed")) return [];
  const kinds = plan.carriers
    .filter(({ guessed }) => !guessed)
    .map(({ resource }): PlannedKind => ({ resource, role: "own", operators: [] }));
  const { peers } = await findPeers(client, { ...plan, kinds }, operators, ours);
  return peers.filter(({ program }) => operators.some((operator) => operator.program === program));
}
