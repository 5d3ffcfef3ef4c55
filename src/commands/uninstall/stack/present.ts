import type { Client } from "../../../kube/client.ts";
import { adviceFor } from "../../drain/advice.ts";
import { requireRights } from "../../drain/permissions.ts";
import { requireNoStoredDryRun } from "../../drain/policy.ts";
import type { UninstallPlan } from "../plan.ts";
import type { Ending, UninstallReporter } from "../reporter.ts";
import type { UninstallOptions } from "../steps.ts";
import type { Refused, StackPlan } from "./judge.ts";
import type { Member } from "./member.ts";

/** One release with nothing ahead of it is applied as it was judged, and its drain asks for itself. */
export function isLone({ members, drains }: StackPlan): boolean {
  return members.length === 1 && drains.length === 0;
}

/** Shows the plan, or why there is none. Returns the ending if it is not to be applied. */
export async function present(
  client: Client,
  stack: StackPlan,
  options: UninstallOptions,
  reporter: UninstallReporter,
): Promise<Ending | undefined> {
  const { members, drains, releases, refused } = stack;
  const { dryRun } = options.policy;
  if (!isLone(stack))
    reporter.outlined({
      drains: drains.map(({ drain }) => drain.name),
      releases: members.map(({ target, added }) => ({ name: target.name, added })),
      namespace: options.namespace?.name,
    });
  const shown = dryRun || !refused;
  for (const { drain, plan } of shown ? drains : []) {
    reporter.started(drain.name, "early");
    reporter.planned(plan);
    requireNoStoredDryRun(plan.engine.policy, options.policy, options.again);
    if (dryRun) reporter.finished(drain.name, { status: "planned", outcome: plan.preview, early: true });
  }
  for (const { member, plan } of shown ? releases : []) {
    reporter.started(member.target.name);
    showPlan(plan, options, reporter);
    const outcome = plan.drain?.preview;
    if (dryRun) reporter.finished(member.target.name, { status: "planned", outcome, added: member.added });
  }
  if (refused) {
    reporter.started(refused.name);
    return refuse(client, refused, members, options, reporter);
  }
  return dryRun ? "planned" : undefined;
}

function showPlan(
  { drain, policy, warnings }: UninstallPlan,
  options: UninstallOptions,
  reporter: UninstallReporter,
): void {
  if (drain) reporter.planned(drain);
  for (const warning of warnings) reporter.progress(warning);
  requireNoStoredDryRun(policy, options.policy, options.again);
}

export async function refuse(
  client: Client,
  { name, target, drain }: Refused,
  members: Member[],
  options: UninstallOptions,
  reporter: UninstallReporter,
): Promise<Ending> {
  reporter.planned(drain);
  requireNoStoredDryRun(drain.engine.policy, options.policy, options.again);
  requireRights(drain.missingRights);
  const outcome = drain.preview;
  const advice = await adviceFor(client, outcome, { target, stack: members.map((member) => member.target.release) });
  reporter.finished(name, { status: outcome.status, outcome, advice, early: !target });
  return outcome.status;
}
