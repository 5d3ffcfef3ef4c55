import { lastResorts } from "../../commands/rescue/next-commands.ts";
import type { RescueWarning } from "../../commands/rescue/rbac.ts";
import { applyRescue, planRescue } from "../../commands/rescue/run-operator.ts";
import { describeItem, describeReport, describeTerminating, firstLines } from "../../diagnose/messages.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { defaultTimeoutSeconds } from "../../model/plan.ts";
import { count, indent } from "../../text.ts";
import { chartOptionsOf } from "../flags/chart-flags.ts";
import { itemAsJson } from "../output/item-json.ts";
import { StatusLine } from "../output/terminal.ts";
import type { RescueFlags } from "./command.ts";
import { confirm, type RescueResult, type Say } from "./prompt.ts";

const warnings: Record<RescueWarning["type"], string> = {
  "meets-living-objects": "watches the whole cluster, and will also reconcile objects that are not listed above",
  "rules-widened": "gets its Role's rules in the whole cluster, because no Role can be made in a terminating namespace",
};

export async function runOperator(
  cluster: Cluster,
  namespace: string | undefined,
  flags: RescueFlags,
  say: Say,
): Promise<RescueResult> {
  const plan = await planRescue(cluster.client, flags.chart ?? "", chartOptionsOf(flags), namespace, flags);
  const objects = plan.stuck.map(itemAsJson);
  if (objects.length === 0) say("No object of this chart's kinds is stuck.");
  else {
    say(
      "Stuck:",
      ...firstLines(plan.stuck, describeItem).map(indent),
      `The operator will run in namespace ${plan.inventory.releaseNamespace}. These objects are created for it, and removed afterwards:`,
    );
    say(
      ...plan.objects.map((object) => indent(displayName(nameOf(object)))),
      ...plan.warnings.map(({ type, operator }) => `warning: ${operator} ${warnings[type]}`),
    );
  }
  if (flags.dryRun) return { status: "planned", objects };
  if (objects.length > 0) await confirm("Run the operator, and let these finalizers run?", flags, cluster);

  const status = new StatusLine();
  const {
    report,
    left = [],
    remains,
  } = await applyRescue(cluster, plan, flags.timeout ?? defaultTimeoutSeconds, (amount) =>
    status.show(`waiting for ${count(amount, "object")}`),
  ).finally(() => status.clear());
  say(...(report ? describeReport(report) : []), ...(remains ? describeTerminating(remains) : []));
  if (report)
    say(
      `stuck: the operator did not finalize ${count(report.total, "object")}. Its finalizers may need something that was deleted with the namespace, or the chart may need other values`,
      ...lastResorts(left, namespace, flags),
    );
  else if (objects.length > 0) say(`rescued: the finalizers of ${count(objects.length, "object")} have run`);
  return { status: report || remains ? "stuck" : "rescued", objects };
}
