import type { Client } from "../kube/client.ts";
import type { HookPlan } from "../model/plan.ts";
import { type Ending, exitCodeOf } from "./ending.ts";
import { guard } from "./guard.ts";
import { describeEnding } from "./messages.ts";
import type { Pod } from "./pod.ts";
import { publishVerdict } from "./publish-verdict.ts";
import { readSituation, type Situation } from "./situation.ts";
import { unbind } from "./unbind.ts";

/** One run of the hook, from its first look to its last words. */
export async function runHook(client: Client, plan: HookPlan, pod: Pod): Promise<{ log: string[]; exitCode: number }> {
  const stoppable = client.within({ signal: pod.signal });
  let situation: Situation = { operators: [], witnesses: [], unread: [] };
  let ending: Ending;
  try {
    situation = await readSituation(stoppable, plan, pod);
    ending = await guard(stoppable, plan, situation, pod);
  } catch (error) {
    ending = { type: "error", error };
  }
  const exitCode = exitCodeOf(ending);
  const { log, brief } = describeEnding(plan, situation, ending);
  await publishVerdict(client, plan, situation, pod, brief, exitCode !== 0);
  // Last, since the Event needs the Role.
  if (ending.type === "stood-down" && ending.reason.type === "applied-as-yaml" && !pod.checkOnly)
    await unbind(stoppable, plan, pod.jobName);
  return { log, exitCode };
}
