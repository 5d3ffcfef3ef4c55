import { exitCodes, Failure } from "../../failure.ts";
import { withSession } from "../connect.ts";
import { note, print, printJson } from "../output/print.ts";
import { runOperator } from "./chart.ts";
import { takeFinalizerOff } from "./finalizer.ts";
import type { RescueFlags } from "./prompt.ts";

export function run(flags: RescueFlags): Promise<number> {
  if (!flags.chart === !flags.removeFinalizer)
    throw new Failure(
      "rescue takes either --chart or --remove-finalizer",
      "Prefer --chart, which lets the finalizers run.",
    );
  return withSession(async (session) => {
    const say = flags.output === "json" ? note : print;
    const namespace = flags.allNamespaces ? undefined : session.namespace;
    say(`Context ${session.context}, ${namespace ? `namespace ${namespace}` : "all namespaces"}`);
    const result = await (flags.chart ? runOperator : takeFinalizerOff)(session, namespace, flags, say);
    if (flags.output === "json") printJson({ context: session.context, namespace, ...result });
    return result.status === "stuck" ? exitCodes.stuck : exitCodes.done;
  });
}
