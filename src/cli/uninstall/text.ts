import type { Target } from "../../commands/drain/target.ts";
import type { Uninstalled } from "../../commands/uninstall/apply.ts";
import type { Audit } from "../../commands/uninstall/leftover-search.ts";
import { kubectlOn } from "../../drain/remedies.ts";
import { exitCodes } from "../../failure.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { describeReadFailures } from "../../kube/read-failure.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { shellWord } from "../../text.ts";

export function describeRest(
  { exitCode, remains, audit }: Uninstalled,
  { title }: Target,
  { namespace }: Cluster,
  flags: { dryRun?: boolean },
): string[] {
  const leftovers = audit?.leftovers ?? [];
  return [
    ...leftovers.map(({ kind, object, reason, doubt, pruned }) => {
      const way = doubt
        ? `; not for --prune, as ${doubt}`
        : ` (${kubectlOn("delete", kind.resource, object.metadata)})`;
      return `${pruned ? "pruned" : "left behind"}: ${displayName(nameOf(object))}: ${reason}${pruned ? "" : way}`;
    }),
    ...describeReadFailures(audit?.readFailures ?? []).map((line) => `the audit ${line}`),
    ...remains,
    ...(remains.length > 0
      ? [
          "stuck: the drain is done, but not everything went",
          `- see why: helm finalizer-guard doctor -n ${shellWord(namespace)}`,
          "- then run the same command again",
        ]
      : []),
    ...(exitCode === exitCodes.done && !flags.dryRun ? [`uninstalled ${title.replace(/ \(.*/, "")}`] : []),
  ];
}

export function auditAsJson(audit: Audit | undefined): object {
  return {
    leftovers:
      audit?.leftovers.map(({ kind, object, reason, doubt, pruned = false }) => ({
        resource: kind.resource,
        ...nameOf(object),
        reason,
        doubt,
        pruned,
      })) ?? [],
    unseen: audit?.readFailures.map(({ what }) => what) ?? [],
  };
}
