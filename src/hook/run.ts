import type { Client } from "../kube/client.ts";
import type { HookPlan } from "../model/plan.ts";
import { guard } from "./guard.ts";
import type { Pod } from "./pod.ts";
import { asRenamed } from "./renamed.ts";
import { unbind } from "./rights/unbind.ts";
import { readSituation, type Situation } from "./situation.ts";
import { type Ending, exitCodeOf } from "./verdict/ending.ts";
import { describeEnding } from "./verdict/messages.ts";
import { publishVerdict } from "./verdict/publish-verdict.ts";

/** One run of the hook, from its first look to its last words. */
export async function runHook(client: Client, plan: HookPlan, pod: Pod): Promise<{ log: string[]; exitCode: number }> {
  const stoppable = client.within({ signal: pod.signal });
  const renamed = asRenamed(plan, pod);
  let situation: Situation = { operators: [], witnesses: [], unread: [] };
  let ending: Ending;
  try {
    if (renamed) {
      ending = { type: "stood-down", reason: { type: "renamed" } };
    } else {
      situation = await readSituation(stoppable, plan, pod);
      ending = await guard(stoppable, plan, situation, pod);
    }
  } catch (error) {
    ending = { type: "error", error };
  }
  const exitCode = exitCodeOf(ending);
  const { log, brief } = describeEnding(plan, situation, ending);
  await publishVerdict(client, renamed ?? plan, situation, { ...pod, ...pod.actual }, brief, exitCode !== 0);
  // Last, since the Event needs the Role.
  const applied = renamed || (ending.type === "stood-down" && ending.reason.type === "applied-as-yaml");
  const checkJob = (pod.actual ?? pod).jobName.replace(pod.jobName, `${pod.jobName}-check`);
  if (applied && !pod.checkOnly) await unbind(stoppable, renamed ?? plan, checkJob);
  return { log, exitCode };
}
