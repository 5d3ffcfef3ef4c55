import { describeTrouble, describeVerdict, describeWarnings } from "../../drain/messages.ts";
import type { Outcome } from "../../drain/outcome.ts";
import { remediesFor } from "../../drain/remedies.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { count } from "../../text.ts";

export function headline({ context, namespace }: Cluster, title: string): string {
  return `Context ${context}, namespace ${namespace}, ${title}`;
}

/** `command` is what the user typed, up to its flags. */
export function describeOutcome(outcome: Outcome, command: string, backup: Backup | undefined): string[] {
  const remedies = [
    ...remediesFor(outcome, command),
    ...(["stuck", "interrupted"].includes(outcome.status) ? ["then run the same command again"] : []),
  ];
  return [
    ...describeWarnings(outcome),
    ...describeTrouble(outcome),
    ...(backup?.saved ? [`saved ${count(backup.saved, "object")} in ${backup.file}`] : []),
    describeVerdict(outcome),
    ...remedies.map((line) => `- ${line}`),
  ];
}
