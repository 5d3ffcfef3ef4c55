import { examine } from "../../commands/doctor/doctor.ts";
import { describeReadFailures, describeUnread } from "../../diagnose/messages.ts";
import { exitCodes } from "../../failure.ts";
import { withCluster } from "../connect.ts";
import { print, printJson } from "../output/print.ts";
import type { DoctorFlags } from "./command.ts";
import { describeDiagnosis, toWords } from "./text.ts";

export function run(flags: DoctorFlags): Promise<number> {
  return withCluster(async ({ client, context }, current) => {
    const namespace = flags.allNamespaces ? undefined : current;
    const { diagnoses, readFailures, absent } = await examine(client, namespace);
    const findings = diagnoses.map(toWords);
    const healthy = diagnoses.every(({ level }) => level === "note");
    const sawAll = readFailures.length === 0;
    if (flags.output === "json") {
      const unseen = readFailures.map(({ what, message }) => ({ what: describeUnread(what), cause: message }));
      printJson({ context, namespace, findings, unseen });
    } else {
      const allClear = sawAll
        ? "Nothing is stuck, and nothing is set to hang."
        : "Nothing is stuck in what could be seen.";
      print(
        `Context ${context}, ${namespace ? `namespace ${namespace}${absent ? ", which does not exist" : ""}` : "all namespaces"}`,
        ...findings.flatMap(describeDiagnosis),
        "",
        ...describeReadFailures(readFailures),
        ...(healthy ? [allClear] : []),
      );
    }
    // What was not seen is not known to be healthy.
    return !healthy ? exitCodes.refused : sawAll ? exitCodes.done : exitCodes.error;
  });
}
