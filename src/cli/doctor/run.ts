import type { Finding } from "../../commands/doctor/diagnosis.ts";
import { examine } from "../../commands/doctor/doctor.ts";
import { describeItem, firstLines } from "../../drain/messages.ts";
import { exitCodes } from "../../failure.ts";
import { describeGaps } from "../../kube/read-failure.ts";
import { indent } from "../../text.ts";
import { withSession } from "../connect.ts";
import { print, printJson } from "../output/print.ts";

export function run(flags: { allNamespaces?: boolean; output: "text" | "json" }): Promise<number> {
  return withSession(async ({ client, context, namespace: home }) => {
    const namespace = flags.allNamespaces ? undefined : home;
    const { findings, gaps, absent } = await examine(client, namespace);
    const healthy = findings.every(({ level }) => level === "note");
    if (flags.output === "json")
      printJson({ context, namespace, findings, unseen: gaps.map(({ what, cause }) => ({ what, cause })) });
    else {
      print(
        `Context ${context}, ${namespace ? `namespace ${namespace}${absent ? ", which does not exist" : ""}` : "all namespaces"}`,
        ...findings.flatMap(describeFinding),
        "",
      );
      print(
        ...describeGaps(gaps),
        ...(healthy
          ? [
              gaps.length > 0
                ? "Nothing is stuck in what could be seen."
                : "Nothing is stuck, and nothing is set to hang.",
            ]
          : []),
      );
    }
    // What was not seen is not known to be healthy.
    return !healthy ? exitCodes.refused : gaps.length > 0 ? exitCodes.error : exitCodes.done;
  });
}

function describeFinding({ level, cause, summary, objects, evidence, repair }: Finding): string[] {
  const title = { stuck: "STUCK", later: "WILL HANG", note: "NOTE" }[level];
  const named = firstLines(objects, describeItem);
  return [
    "",
    `${title} [${cause}] ${summary}.`,
    ...[...named, ...evidence, ...repair.map((line) => `- ${line}`)].map(indent),
  ];
}
