import { goesWithRelease } from "../../../detect/kinds/crds.ts";
import { identityOf } from "../../../detect/operators/rbac.ts";
import type { Assessment } from "../../../drain/decide/assess.ts";
import { findTwins } from "../../../drain/observe/partial/twins.ts";
import { findPeers } from "../../../drain/observe/peers.ts";
import type { Client } from "../../../kube/client.ts";
import type { Item } from "../../../model/item.ts";
import type { Operator } from "../../../model/operator.ts";
import type { Plan } from "../../../model/plan.ts";
import { deletedNamespaces, recordedAs } from "../../../model/record.ts";
import { withInstalled } from "../../../olm/extensions/plan.ts";
import type { EnginePlan } from "../../drain/engine-plan.ts";
import { recordOf, type Target } from "../../drain/target.ts";
import { lookOnce } from "../look.ts";
import { asPlainHelm, type Circumstances } from "./plain-deletes.ts";

export interface PlainLook extends Circumstances {
  plan: Plan;
  assessment: Assessment;
}

/** The engine's look at what Helm alone would delete. That leaves out a Subscription's operator, and takes in an extension's. */
export async function lookAsPlainHelm(
  client: Client,
  target: Target,
  engine: EnginePlan,
  drained: Item[],
): Promise<PlainLook> {
  const plan = asPlainHelm({ ...engine.plan, record: withInstalled(recordOf(target), engine.extensions) });
  const overdue = new Set<string>();
  const longAgo = Date.now() + client.clockOffsetMs - plan.policy.timeoutSeconds * 1000;
  const assessment = await lookOnce(client, plan, drained, ({ uid }, { metadata }) => {
    if (Date.parse(metadata.deletionTimestamp ?? "") < longAgo) overdue.add(uid);
  });
  const { snapshot, going } = assessment;
  const { operators, ours } = snapshot;
  // A drain has its own operator for the release's objects, and so has not asked who else serves them.
  if (snapshot.peers.length === 0 && going.some(({ item }) => item.finalizers.length > 0)) {
    const named = operators.filter(({ serves }) => !serves);
    const { peers } = await findPeers(client, plan, named, ours);
    snapshot.peers = [...peers, ...(await findTwins(client, plan, named, ours))];
  }

  const { manifests, releaseNamespace } = engine.inventory;
  const stays = (operator: Operator): boolean => {
    const found = engine.inventory.operators.find(({ id }) => id === operator.id);
    return (
      found !== undefined &&
      recordedAs(plan.record, "apps", operator) !== "deleted" &&
      !deletedNamespaces(plan.record).includes(operator.namespace) &&
      !identityOf(found.manifest, manifests, releaseNamespace).some(goesWithRelease)
    );
  };
  return { plan, assessment, drained, overdue, staying: operators.filter(stays) };
}
