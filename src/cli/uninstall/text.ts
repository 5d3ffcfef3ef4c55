import type { TargetName } from "../../commands/drain/target.ts";
import type { AnyLeftover } from "../../commands/uninstall/leftover-search.ts";
import type { Remains, UninstallResult } from "../../commands/uninstall/reporter.ts";
import { kubectlOn } from "../../diagnose/kubectl.ts";
import type { Doubt } from "../../diagnose/leftovers.ts";
import {
  describeOwner,
  describeReadFailures,
  describeStuckObject,
  describeTerminating,
  firstLines,
} from "../../diagnose/messages.ts";
import { displayName, nameOf } from "../../model/kube-object.ts";
import { describeObstacle, describeOlmReason } from "../../olm/messages.ts";
import { pluginCommand } from "../../printed-commands.ts";
import { describeTarget } from "../drain/text.ts";

export function describeRemains(remains: Remains | undefined): string[] {
  switch (remains?.type) {
    case "olm":
      return remains.obstacles.map(describeObstacle);
    case "objects":
      return firstLines(remains.objects, ({ object, conditions }) =>
        describeStuckObject(object, conditions).join("\n"),
      );
    case "namespace":
      return describeTerminating(remains.namespace);
    default:
      return [];
  }
}

export function describeLeftoverReason({ reason }: AnyLeftover): string {
  switch (reason.type) {
    case "binds-removed-account":
      return `it binds ServiceAccount ${reason.name}, which is gone`;
    case "calls-removed-service":
      return `it calls Service ${reason.name}, which is gone`;
    case "has-finalizer":
      return `it still has the finalizer ${reason.finalizer}`;
    default:
      return describeOlmReason(reason);
  }
}

export function describeDoubt(doubt: Doubt): string {
  switch (doubt.type) {
    case "other-deployer":
      return `it belongs to ${describeOwner(doubt.owner)}`;
    case "has-owner-reference":
      return `${doubt.reference.kind} ${doubt.reference.name} owns it`;
    case "written-by-hand":
      return `${doubt.manager} wrote it`;
    default:
      return {
        "serves-others": "it also names other ServiceAccounts or Services",
        kept: "it is marked to keep",
        older: "it is older than the release",
        "would-hang": "deleting it would hang on that finalizer",
        "shared-between-installs": "other installs of the operator may share it",
      }[doubt.type];
  }
}

function describeLeftover(leftover: AnyLeftover, pruned: boolean): string {
  const { kind, object, doubt } = leftover;
  const what = `${displayName(nameOf(object))}: ${describeLeftoverReason(leftover)}`;
  if (pruned) return `pruned: ${what}`;
  const way = doubt
    ? `; --prune skips it, because ${describeDoubt(doubt)}`
    : ` (${kubectlOn("delete", kind.resource, object.metadata)})`;
  return `left behind: ${what}${way}`;
}

/** What happened after the drain. */
export function describeSteps(target: TargetName, { status, remains, found, pruned = [] }: UninstallResult): string[] {
  return [
    ...(found?.leftovers ?? []).map((leftover) => describeLeftover(leftover, pruned.includes(leftover))),
    ...describeReadFailures(found?.readFailures ?? []).map((line) => `the search for leftovers ${line}`),
    ...describeRemains(remains),
    ...(remains
      ? [
          "stuck: the drain is done, but what is listed above is still there",
          `- see why: ${pluginCommand("doctor", "-n", remains.type === "namespace" ? remains.namespace.name : target.namespace)}`,
          "- then run the same command again",
        ]
      : []),
    ...(status === "uninstalled" ? [`uninstalled ${describeTarget(target)}`] : []),
  ];
}
