import { uniqueBy } from "../../../collections.ts";
import { requireSameRevision } from "../../../helm/releases.ts";
import type { Backup } from "../../../kube/backup.ts";
import type { Cluster } from "../../../kube/cluster.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { defaultTimeoutSeconds } from "../../../model/plan.ts";
import { adviceFor } from "../../drain/advice.ts";
import { applyDrain, lostIn } from "../../drain/apply.ts";
import type { DrainPlan } from "../../drain/plan.ts";
import { fadingAfter, recordedIn } from "../../drain/removed-earlier.ts";
import { applyUninstall, removeRecord } from "../apply.ts";
import { removeNamespace } from "../namespace/delete.ts";
import { planUninstall } from "../plan.ts";
import type { Ending, UninstallEvent, UninstallReporter } from "../reporter.ts";
import type { UninstallOptions } from "../steps.ts";
import { noteDependents } from "./dependents-note.ts";
import { planEarlyDrain } from "./early-drain.ts";
import { isRefused, type StackPlan } from "./judge.ts";
import { removalsOf } from "./member.ts";
import { isLone, refuse } from "./present.ts";
import { optionsInTurn } from "./turn.ts";

/** Asks once, and then plans each step anew and applies it, until one does not go. Returns how the last one ended. */
export async function applyStack(
  cluster: Cluster,
  stack: StackPlan,
  options: UninstallOptions,
  reporter: UninstallReporter,
  backup: Backup | undefined,
): Promise<Ending> {
  const { client } = cluster;
  const { members } = stack;
  const { namespace } = options;
  const onEvent = (event: UninstallEvent): void => reporter.progress(event);
  const releases = members.map(({ target }) => target.release);
  const asked = isLone(stack) && !options.all ? undefined : await ask(stack, options, reporter);
  await noteDependents(client, members);

  for (const { drain } of stack.drains) {
    const { name, target } = drain;
    reporter.started(name, "early");
    const plan = await planEarlyDrain(cluster, drain, options, onEvent);
    if (isRefused(plan)) return refuse(client, { name, target, drain: plan }, members, options, reporter);
    reporter.replanned(plan);
    // It deletes by the records of them all.
    for (const { target } of members) if (target.stored) await requireSameRevision(target.stored);
    const outcome = await applyDrain(cluster, plan, { reporter, backup, asked });
    const advice = await adviceFor(client, outcome, { target, stack: releases });
    reporter.finished(name, { status: outcome.status, outcome, advice, backup, early: true });
    if (outcome.status !== "drained") return outcome.status;
  }

  for (const [turn, { member, plan: judged }] of stack.releases.entries()) {
    const { target, added } = member;
    let plan = judged;
    if (!isLone(stack)) {
      reporter.started(target.name);
      const inTurn = optionsInTurn(members, member, options, fadingAfter(removalsOf(members.slice(0, turn))));
      plan = await planUninstall(cluster, target, inTurn, onEvent);
      const { drain } = plan;
      if (drain && isRefused(drain))
        return refuse(client, { name: target.name, target, drain }, members, options, reporter);
      if (drain) reporter.replanned(drain);
    }
    const { via } = member.engine.plan.record;
    if (via) onEvent({ type: "flux-reinstalls", helmRelease: via });
    const result = await applyUninstall(cluster, plan, { reporter, backup, asked });
    const advice = result.outcome && (await adviceFor(client, result.outcome, { target, stack: releases }));
    reporter.finished(target.name, { ...result, advice, added });
    if (result.status !== "uninstalled") return result.status;
    for (const step of plan.steps) if (step.type === "clear-leftovers") namespace?.earlier.push(step.search);
  }

  if (namespace && members.length === 0) {
    const timeoutSeconds = options.policy.timeoutSeconds ?? defaultTimeoutSeconds;
    const left = await removeNamespace(cluster, namespace, [], { backup, timeoutSeconds });
    if (left) onEvent({ type: "namespace-remains", namespace: left });
    if (left) return "stuck";
  }
  if (namespace) onEvent({ type: "namespace-deleted", namespace: namespace.name });
  for (const { target, added } of options.keepHistory ? [] : members.slice(0, -1))
    if (target.stored && !added) await removeRecord(target.stored, onEvent);
  return "uninstalled";
}

/** Returns the objects that the answer covers. Releases of one namespace that the user has named need no question. */
async function ask(
  { members, drains, releases }: StackPlan,
  { namespace, all }: UninstallOptions,
  reporter: UninstallReporter,
): Promise<Set<string>> {
  const plans: DrainPlan[] = [...drains.map(({ plan }) => plan), ...releases.flatMap(({ plan }) => plan.drain ?? [])];
  const lost = uniqueBy(
    plans.flatMap(({ preview }) => lostIn(preview.assessment)),
    ({ item }) => item.uid,
  );
  const isReleased = recordedIn(removalsOf(members).records);
  const others = lost.filter(({ item, own }) => !own && !isReleased(splitResource(item.resource).group, item)).length;
  const spread = new Set(members.map(({ target }) => target.release.namespace)).size > 1;
  if (others > 0 || namespace || all || spread || members.some(({ added }) => added))
    await reporter.confirm({ type: "stack", releases: members.length, others, namespace: namespace?.name });
  return new Set(lost.map(({ item }) => item.uid));
}
