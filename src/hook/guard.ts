import { setTimeout as sleep } from "node:timers/promises";
import { kindOf, serving } from "../drain/decide/snapshot.ts";
import { goes } from "../drain/decide/verdict.ts";
import { isWithheld } from "../drain/decide/withheld.ts";
import { type DrainOptions, drain } from "../drain/drain.ts";
import type { Outcome } from "../drain/outcome.ts";
import { Failure } from "../failure.ts";
import type { Client } from "../kube/client.ts";
import { ownerOf, viaOf } from "../model/owner.ts";
import type { HookPlan, Plan } from "../model/plan.ts";
import { findExtensions } from "../olm/extensions/find.ts";
import { withExtensions } from "../olm/extensions/plan.ts";
import { isExtension } from "../olm/extensions/resources.ts";
import { findInstallations, kindsOf, withInstallations } from "../olm/installation.ts";
import { obstacleAsFailure } from "../olm/messages.ts";
import { removeInstallations } from "../olm/removal.ts";
import type { Pod } from "./pod.ts";
import { releaseStart } from "./release-start.ts";
import { listsNothing, withinRights } from "./rights/within-rights.ts";
import type { Situation } from "./situation.ts";
import { reasonToStandDown } from "./stand-down.ts";
import type { Ending } from "./verdict/ending.ts";

// Helm removes a guard's Job a moment before the operator, and in that moment the operator seems to stay.
const removalMs = 3000;

/** If the drain leaves an object to a second install, it looks once more whether that is still there. */
async function drainTwiceIfShared(client: Client, plan: Plan, options: DrainOptions): Promise<Outcome> {
  const first = await drain(client, plan, options);
  const { judgements, snapshot } = first.assessment;
  const shared = judgements.some(
    ({ item }) =>
      item.finalizers.length > 0 && !kindOf(plan, item)?.external && serving(plan, snapshot.peers, item).length > 0,
  );
  if (first.status !== "drained" || !shared || Date.now() + 2 * removalMs > options.deadline) return first;
  await sleep(removalMs);
  const second = await drain(client, plan, options);
  return { ...second, deleted: first.deleted + second.deleted };
}

/** Stands down, refuses or drains. */
export async function guard(client: Client, stored: HookPlan, situation: Situation, pod: Pod): Promise<Ending> {
  const { job, marker, operators, rights, unread } = situation;
  const { hook } = stored;
  const now = Date.now() + client.clockOffsetMs;
  const undated = unread.length > 0 && !marker && operators.length === 0;
  const { since, exact } = undated ? { exact: false } : releaseStart(marker, operators, hook.installing, now);
  const reason = reasonToStandDown(situation, { since: marker && since, allowArgoCd: hook.argocd, now });
  if (reason && reason.type !== "drained-already") return { type: "stood-down", reason };
  // An extension's CRDs take objects in every namespace, so to see a part is to know nothing.
  const extension = stored.operators.find(isExtension);
  if (extension && (stored.visible || hook.borrowed || unread.length > 0)) {
    if (reason) return { type: "stood-down", reason };
    const cause = `its account may not see all that goes with ClusterExtension ${extension.name}`;
    throw new Failure(cause, "Nothing was deleted.");
  }
  if (unread.includes("Subscription") || (rights && listsNothing(stored, rights)))
    return { type: "stood-down", reason: { type: "no-rights" } };

  // Helm's clock started when it created the Job, however long the pod took to start.
  const started = Date.parse(job?.metadata.creationTimestamp ?? "") || now;
  const deadline = started + stored.policy.timeoutSeconds * 1000 - client.clockOffsetMs;
  if (Date.now() > deadline)
    throw new Failure("the hook's pod started after finalizerGuard.timeoutSeconds had passed", "Nothing was deleted.");
  const allowed = withinRights(stored, situation);
  const dryRun = stored.policy.dryRun || pod.checkOnly || reason !== undefined;
  const policy = { ...allowed.policy, dryRun, olderOnlyWarns: stored.policy.olderOnlyWarns && exact };
  const installations = await findInstallations(client, stored);
  const extensions = await findExtensions(client, stored);
  const installed = [...installations.flatMap(kindsOf), ...extensions.flatMap(({ kinds }) => kinds)];
  const resource = installed.find((kind) => !stored.kinds.some((one) => one.resource === kind));
  if (resource && !reason) return { type: "kind-lacking", resource };
  // Flux labels what the templates have rendered, and a release may have no operator to show that.
  const via = viaOf(
    stored.release,
    [marker, job].map((one) => one && ownerOf("", "", one.metadata)),
  );
  const plan = withExtensions(
    withInstallations({ ...allowed, record: { ...allowed.record, via }, since, policy }, installations),
    extensions,
  );
  const outcome = await drainTwiceIfShared(client, plan, { deadline, signal: pod.signal, onEvent: pod.onEvent });
  const hanging = outcome.assessment.judgements.filter(({ hangs }) => hangs);
  if (reason) {
    // The client that drained may have been killed a while ago.
    const late = hanging.find((one) => (goes(one) || isWithheld(one)) && one.item.created > reason.at);
    return late ? { type: "came-late", item: late.item } : { type: "stood-down", reason };
  }
  const unjudged = hanging.find((one) => one.reason.type === "unwatched");
  if (hook.lostOperator && unjudged && policy.onStrand === "abort")
    return { type: "operator-lost", item: unjudged.item };
  if (pod.checkOnly && outcome.status === "planned") return { type: "checked" };
  const [obstacle] = outcome.status === "drained" ? await removeInstallations(client, installations, deadline) : [];
  if (obstacle) throw obstacleAsFailure(obstacle);
  return { type: "outcome", outcome, plan };
}
