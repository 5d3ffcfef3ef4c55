import { withChart } from "../../chart/locate.ts";
import { renderOptions } from "../../chart/render.ts";
import { inspectChart } from "../../commands/inspect/inspect-chart.ts";
import { cannotRescue } from "../../commands/rescue/cannot-rescue.ts";
import { planRescue, rescue } from "../../commands/rescue/run-operator.ts";
import { scratchName } from "../../commands/rescue/scratch-namespace.ts";
import { describeItem, describeReport, firstLines } from "../../drain/messages.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { defaultTimeoutSeconds } from "../../model/plan.ts";
import { count, indent } from "../../text.ts";
import { renderOptionsOf } from "../flags/shared-flags.ts";
import { itemAsJson } from "../output/item-json.ts";
import { StatusLine } from "../output/terminal.ts";
import { confirm, type RescueFlags, type RescueResult, type Say } from "./prompt.ts";

export async function runOperator(
  cluster: Cluster,
  namespace: string | undefined,
  flags: RescueFlags,
  say: Say,
): Promise<RescueResult> {
  const { inventory } = await withChart(flags.chart ?? "", flags, (chart) => {
    const scratch = scratchName(chart.name, namespace);
    return inspectChart(
      chart,
      renderOptions(chart, {
        ...renderOptionsOf(flags),
        releaseName: flags.releaseName ?? "rescue",
        namespace: scratch,
      }),
    );
  });
  if (inventory.operators.every(({ kind }) => kind === "Subscription"))
    throw cannotRescue(
      `${flags.chart} renders no operator workload`,
      "Pass the values that switch it on with -f or --set.",
    );
  const plan = await planRescue(cluster.client, inventory, namespace);
  const objects = plan.stuck.map(itemAsJson);
  if (objects.length === 0) say("No object of this chart's kinds is stuck.");
  else {
    say(
      "Stuck:",
      ...firstLines(plan.stuck, describeItem).map(indent),
      `To be run in namespace ${inventory.releaseNamespace}, and removed again:`,
    );
    say(
      ...plan.objects.map((object) => indent(displayName(nameOf(object)))),
      ...plan.notes.map((line) => `warning: ${line}`),
    );
  }
  if (flags.dryRun) return { status: "planned", objects };
  if (objects.length > 0) await confirm("Run the operator, and let these finalizers run?", flags, cluster);

  const status = new StatusLine();
  const { report, remains } = await rescue(cluster, plan, flags.timeout ?? defaultTimeoutSeconds, (left) =>
    status.show(`waiting for ${count(left, "object")}`),
  ).finally(() => status.clear());
  say(...(report ? describeReport(report) : []), ...remains);
  if (report)
    say(
      `stuck: the operator did not finalize ${count(report.total, "object")}. Its finalizers may need what went with the namespace, or other values`,
    );
  else if (objects.length > 0) say(`rescued: the finalizers of ${count(objects.length, "object")} have run`);
  return { status: report || remains.length > 0 ? "stuck" : "rescued", objects };
}
