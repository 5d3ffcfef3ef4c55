import { exitCodes, Failure } from "../../failure.ts";
import { withCluster } from "../connect.ts";
import { note, print, printJson } from "../output/print.ts";
import { runOperator } from "./chart.ts";
import type { RescueFlags } from "./command.ts";
import { takeFinalizerOff } from "./finalizer.ts";

export function run(flags: RescueFlags): Promise<number> {
  if (!flags.chart === !flags.removeFinalizer)
    throw new Failure(
      "rescue takes either --chart or --remove-finalizer",
      "Prefer --chart, which lets the finalizers run.",
    );
  if (flags.retired && flags.chart)
    throw new Failure(
      "--retired goes only with --remove-finalizer",
      "Leave --retired out to run the chart's operator.",
    );
  return withCluster(async (cluster, current) => {
    const say = flags.output === "json" ? note : print;
    const namespace = flags.allNamespaces ? undefined : current;
    say(`Context ${cluster.context}, ${namespace ? `namespace ${namespace}` : "all namespaces"}`);
    const result = await (flags.chart ? runOperator : takeFinalizerOff)(cluster, namespace, flags, say);
    if (flags.output === "json") printJson({ context: cluster.context, namespace, ...result });
    return result.status === "stuck" ? exitCodes.stuck : exitCodes.done;
  });
}
