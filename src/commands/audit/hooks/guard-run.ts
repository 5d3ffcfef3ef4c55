import { uniqueBy } from "../../../collections.ts";
import type { Assessment } from "../../../drain/decide/assess.ts";
import { blockersOf } from "../../../drain/decide/assess.ts";
import { unservedAmong } from "../../../drain/decide/readiness.ts";
import { Failure } from "../../../failure.ts";
import { hookFile, isGuardObject, releasedFactsFile } from "../../../guard/names.ts";
import type { RenderedGuard } from "../../../guard/rendered-guard.ts";
import { choiceFiles } from "../../../guard/stored-choices.ts";
import { guard } from "../../../hook/guard.ts";
import type { Pod } from "../../../hook/pod.ts";
import { findWitnesses } from "../../../hook/rights/borrowed-rights.ts";
import { readSituation, type Situation } from "../../../hook/situation.ts";
import type { StandDownReason } from "../../../hook/stand-down.ts";
import { lacking } from "../../../kube/access.ts";
import type { Item } from "../../../model/item.ts";
import { defaultTimeoutSeconds, type HookPlan, hookNamespace, type Plan, planVersion } from "../../../model/plan.ts";
import { accountOf } from "../../../model/rbac.ts";
import { isExtension } from "../../../olm/extensions/resources.ts";
import { isSubscribed } from "../../../olm/resources.ts";
import type { Target } from "../../drain/target.ts";
import { lookOnce } from "../look.ts";
import type { Finding, GuardAction, Refusal } from "../prediction.ts";
import type { SharedReads } from "../shared-reads.ts";

/** What the release's guards would do, each by its stored plan. */
export interface GuardRun {
  action: GuardAction;
  /** Why it would stop the uninstall. */
  findings: Finding[];
  /** What would be gone before Helm's first delete. */
  drained: Item[];
}

interface OneRun {
  findings?: Finding[];
  drained?: Item[];
  standsDown?: StandDownReason;
}

/** `own` is the plan that the client has made. */
export async function foreseeGuards(client: SharedReads, target: Target, own: Plan): Promise<GuardRun> {
  if (target.guards.length === 0)
    return { action: { type: hasGuard(target) ? "off" : "none" }, findings: [], drained: [] };
  const runs = await Promise.all(target.guards.map((one) => foreseeGuard(client, target, one, own)));
  const findings = runs.flatMap((run) => run.findings ?? []);
  if (findings.length > 0) {
    const dry = findings.every((one) => one.type === "guard-refuses" && one.refusal.type === "dry-run");
    return { action: { type: dry ? "dry-run" : "refuses" }, findings, drained: [] };
  }
  const drained = uniqueBy(
    runs.flatMap((run) => run.drained ?? []),
    ({ uid }) => uid,
  );
  const reason = runs.every(({ standsDown }) => standsDown) ? runs[0]?.standsDown : undefined;
  return {
    action: reason ? { type: "stands-down", reason } : { type: "drains", objects: drained.length },
    findings,
    drained,
  };
}

function hasGuard({ stored }: Target): boolean {
  const kept = [hookFile, releasedFactsFile].some((file) => stored?.files[choiceFiles.indexOf(file)]);
  return kept || /^# finalizer-guard is off\./m.test(stored?.text ?? "");
}

const refusing = (refusal: Refusal): OneRun => ({ findings: [{ type: "guard-refuses", refusal }] });

async function foreseeGuard(client: SharedReads, target: Target, rendered: RenderedGuard, own: Plan): Promise<OneRun> {
  const { plan: stored, manifest } = rendered;
  if (stored.version !== planVersion) {
    // Its engine is not today's. This is the nearest: its choices and kinds, and no look at other kinds.
    const kinds = own.kinds.filter(({ resource }) => stored.kinds.some((kind) => kind.resource === resource));
    const plan = { ...own, kinds, policy: stored.policy, visible: stored.visible ?? own.visible, related: [] };
    return ofAssessment(plan, await lookOnce(client, plan), stored.policy.dryRun);
  }
  const jobName = manifest.metadata.name;
  const job = target.manifests.find((one) => one.kind === "Job" && isGuardObject(one) && one.metadata.name === jobName);
  const account = { name: job ? accountOf(job) : "default", namespace: hookNamespace(stored) };
  const pod: Pod = { jobName, checkOnly: false, standDownFolder: "", terminationLog: "" };
  const situation = { ...(await situationFor(client.reviewing(account), stored, pod)), job };
  // As a dry run, the hook's own code looks once and waits for nothing.
  const policy = { ...stored.policy, dryRun: true, timeoutSeconds: defaultTimeoutSeconds };
  try {
    const ending = await guard(client, { ...stored, policy }, situation, pod);
    if (ending.type === "outcome") return ofAssessment(ending.plan, ending.outcome.assessment, stored.policy.dryRun);
    if (ending.type === "stood-down") return { standsDown: ending.reason };
    return ending.type === "checked" || ending.type === "error" ? {} : refusing(ending);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return refusing({ type: "failure", message: error.message });
  }
}

function ofAssessment(plan: Plan, assessment: Assessment, dryRun: boolean): OneRun {
  const { going, snapshot } = assessment;
  const blockers = blockersOf(assessment);
  if (blockers.length > 0) return { findings: blockers.map((harm) => ({ type: "guard-prevents", harm })) };
  if (dryRun) return refusing({ type: "dry-run" });
  const unserved = unservedAmong(plan, snapshot, going);
  if (unserved.length > 0)
    return { findings: unserved.flatMap(({ item }) => refusing({ type: "no-operator", item }).findings ?? []) };
  return { drained: going.map(({ item }) => item) };
}

/** A borrowed account learns from a 403 what it may not get. Here an access review has to tell. */
async function situationFor(client: SharedReads, plan: HookPlan, pod: Pod): Promise<Situation> {
  const seen = await readSituation(client, plan, pod);
  if (!plan.hook.borrowed) return seen;
  const namespace = hookNamespace(plan);
  const reads = [
    { kind: "Job", resource: "jobs.batch", namespace, name: pod.jobName },
    { kind: "ConfigMap", resource: "configmaps", namespace, name: plan.hook.standDown },
    ...plan.operators
      .filter((operator) => !isExtension(operator))
      .map((operator) => ({
        ...operator,
        resource: `${operator.kind.toLowerCase()}s.${isSubscribed(operator) ? "operators.coreos.com" : "apps"}`,
      })),
  ].map((read) => ({ ...read, verb: "get" }));
  const denied = await lacking(client, reads);
  const unread = reads.filter((read) => denied.includes(read)).map(({ kind }) => kind);
  if (unread.length === 0) return seen;
  return {
    ...seen,
    unread,
    marker: unread.includes("ConfigMap") ? undefined : seen.marker,
    operators: seen.operators.filter(({ kind }) => !unread.includes(kind)),
    witnesses: await findWitnesses(client, { ...plan, rights: seen.rights }),
  };
}
