import { uniqueBy } from "../collections.ts";
import type { Evidence } from "../diagnose/evidence.ts";
import { reportOn, type StuckObject, type StuckReport } from "../diagnose/stuck-report.ts";
import type { Client } from "../kube/client.ts";
import type { Item } from "../model/item.ts";
import type { Plan } from "../model/plan.ts";
import { serversOf } from "./decide/readiness.ts";
import { kindOf, type Snapshot } from "./decide/snapshot.ts";
import { findOperators } from "./observe/operators.ts";

/** Why these objects are still there, with the state of their operators, be those the release's or another's. */
export async function reportLeft(
  client: Client,
  plan: Plan,
  snapshot: Snapshot,
  left: StuckObject[],
  untouched: number,
): Promise<StuckReport> {
  const isExternal = (item: Item): boolean => kindOf(plan, item)?.external === true && item.finalizers.length > 0;
  const absence = (item: Item): Evidence[] =>
    isExternal(item) && serversOf(plan, snapshot, item).length === 0
      ? [{ type: snapshot.externalOperators?.get(item.resource) ? "no-operator" : "operator-unseen" }]
      : [];
  const external = uniqueBy(
    left.flatMap(({ item }) => (isExternal(item) ? serversOf(plan, snapshot, item) : [])),
    ({ uid }) => uid,
  );
  const own = await findOperators(client, plan).catch(() => snapshot.operators);
  return reportOn(
    client,
    {
      ...plan,
      operators: [
        ...plan.operators,
        ...external.map(({ id, kind, name, namespace }) => ({ id, kind, name, namespace })),
      ],
    },
    [...own, ...external],
    left.map(({ item, evidence }) => ({ item, evidence: [...evidence, ...absence(item)] })),
    untouched,
  );
}
