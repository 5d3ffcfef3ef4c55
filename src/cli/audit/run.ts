import { audit } from "../../commands/audit/audit.ts";
import { exitCodes, Failure, messageOf } from "../../failure.ts";
import { oneLine } from "../../text.ts";
import { withCluster } from "../connect.ts";
import { parseReleaseNames } from "../flags/release-names.ts";
import { print, printJson } from "../output/print.ts";
import { StatusLine } from "../output/terminal.ts";
import type { AuditFlags } from "./command.ts";
import { predictionAsJson } from "./json.ts";
import { describeAudit } from "./text.ts";

export function run(words: string[], flags: AuditFlags): Promise<number> {
  if (flags.allNamespaces && words.length > 0)
    throw new Failure("-A means every release, so it takes no names", "Leave -A out, and write NAMESPACE/RELEASE.");
  return withCluster(async (cluster, current) => {
    const releases = parseReleaseNames(words, current);
    const namespace = flags.allNamespaces || releases.length > 0 ? undefined : current;
    const status = new StatusLine();
    const { predictions, notElsewhere } = await audit(
      cluster,
      { releases, namespace, rehearse: flags.rehearse === true },
      (done, total) => status.show(`judged ${done} of ${total} releases`),
    ).finally(() => status.clear());

    const { context } = cluster;
    const unseen = notElsewhere
      ? [`could not look for releases whose record lies in another namespace: ${oneLine(messageOf(notElsewhere))}`]
      : [];
    if (flags.output === "json") printJson({ context, namespace, releases: predictions.map(predictionAsJson), unseen });
    else {
      const place = flags.allNamespaces ? ", all namespaces" : namespace ? `, namespace ${namespace}` : "";
      print(`Context ${context}${place}`, "", ...describeAudit(predictions), ...unseen);
    }
    if (predictions.some(({ findings }) => findings.length > 0)) return exitCodes.refused;
    return [{ unseen }, ...predictions].some((one) => one.unseen.length > 0) ? exitCodes.error : exitCodes.done;
  });
}
