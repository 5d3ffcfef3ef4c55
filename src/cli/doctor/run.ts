import type { Diagnosis } from "../../commands/doctor/diagnosis.ts";
import { examine } from "../../commands/doctor/doctor.ts";
import { describeItem, firstLines } from "../../drain/messages.ts";
import { exitCodes } from "../../failure.ts";
import { describeReadFailures } from "../../kube/read-failure.ts";
import { indent } from "../../text.ts";
import { withCluster } from "../connect.ts";
import { print, printJson } from "../output/print.ts";

export function run(flags: { allNamespaces?: boolean; output: "text" | "json" }): Promise<number> {
  return withCluster(async ({ client, context, namespace: current }) => {
    const namespace = flags.allNamespaces ? undefined : current;
    const { findings, readFailures, absent } = await examine(client, namespace);
    const healthy = findings.every(({ level }) => level === "note");
    if (flags.output === "json")
      printJson({ context, namespace, findings, unseen: readFailures.map(({ what, cause }) => ({ what, cause })) });
    else {
      print(
        `Context ${context}, ${namespace ? `namespace ${namespace}${absent ? ", which does not exist" : ""}` : "all namespaces"}`,
        ...findings.flatMap(describeFinding),
        "",
      );
      print(
        ...describeReadFailures(readFailures),
        ...(healthy
          ? [
              readFailures.length > 0
                ? "Nothing is stuck in what could be seen."
                : "Nothing is stuck, and nothing is set to hang.",
            ]
          : []),
      );
    }
    // What was not seen is not known to be healthy.
    return !healthy ? exitCodes.refused : readFailures.length > 0 ? exitCodes.error : exitCodes.done;
  });
}

function describeFinding({ level, cause, summary, objects, evidence, repair }: Diagnosis): string[] {
  const title = { stuck: "STUCK", later: "WILL HANG", note: "NOTE" }[level];
  const named = firstLines(objects, describeItem);
  return [
    "",
    `${title} [${cause}] ${summary}.`,
    ...[...named, ...evidence, ...repair.map((line) => `- ${line}`)].map(indent),
  ];
}
