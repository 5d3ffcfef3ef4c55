import { mostReported } from "../diagnose/stuck-report.ts";
import { exitCodes } from "../failure.ts";
import type { ObjectName } from "../model/kube-object.ts";
import { displayName } from "../model/kube-object.ts";
import { count, indent, oneLine } from "../text.ts";
import type { Harm } from "./decide/blockers.ts";
import type { DrainEvent, Outcome, Report, Status } from "./outcome.ts";

export const exitCodeOf: Record<Status, number> = {
  drained: exitCodes.done,
  planned: exitCodes.done,
  blocked: exitCodes.refused,
  "no-operator": exitCodes.refused,
  stuck: exitCodes.stuck,
  interrupted: exitCodes.interrupted,
};

export function describeEvent(event: DrainEvent): string {
  if (event.type === "deleting") return `deleting ${event.count} ${event.resource}`;
  if (event.type === "awaiting-operator") return "waiting for the operator to be ready";
  const left = event.resources.map(({ resource, left }) => `${left} ${resource}`).join(", ");
  return `waiting for ${left}${event.later ? `; ${event.later} more come after` : ""}`;
}

export function describeItem(item: ObjectName & { finalizers?: string[] }): string {
  return displayName(item) + (item.finalizers?.length ? ` (finalizer ${oneLine(item.finalizers.join(", "))})` : "");
}

export function firstLines<T>(values: T[], describe: (value: T) => string): string[] {
  const more = values.length - mostReported;
  return [...values.slice(0, mostReported).map(describe), ...(more > 0 ? [`... and ${more} more`] : [])];
}

export function describeWarnings({ assessment, returning, status }: Outcome): string[] {
  const stranded = assessment.harms.filter(({ blocks }) => !blocks);
  return [
    ...firstLines(stranded, (harm) => `warning: ${describeHarm(harm)}`),
    ...firstLines(
      status === "stuck" ? [] : returning,
      (item) => `warning: ${displayName(item)} keeps coming back, created by ${item.creator}`,
    ),
  ];
}

/** Why the drain did not end well. Empty if it did. */
export function describeTrouble({ status, assessment, report }: Outcome): string[] {
  const blockers = assessment.harms.filter(({ blocks }) => blocks);
  if (status === "blocked") return firstLines(blockers, describeHarm);
  return report ? describeReport(report) : [];
}

export function describeVerdict({ status, deleted, report, assessment }: Outcome): string {
  const done = deleted > 0 ? `${count(deleted, "object")} deleted` : "nothing was deleted";
  const blockers = assessment.harms.filter(({ blocks }) => blocks).length;
  return {
    drained: deleted > 0 ? `drained: ${done}, and every finalizer has run` : "drained: nothing to delete",
    planned: `dry run: ${count(assessment.going.length, "object")} would go; ${done}`,
    blocked: `refused: the uninstall would harm ${count(blockers, "object")}; ${done}`,
    "no-operator": `refused: no operator pod is ready to run the finalizers; ${done}`,
    stuck: `stuck: ${count(report?.total ?? 0, "object")} did not go; the operator was not removed`,
    interrupted: `interrupted: ${done}, and the operator was not removed`,
  }[status];
}

function describeHarm({ item, type, reason }: Harm): string {
  return `${describeItem(item)} would be ${type}: ${reason}`;
}

export function describeReport({ objects, total, untouched, operators, webhooks }: Report): string[] {
  return [
    ...objects.flatMap(({ item, evidence }) => [`${describeItem(item)} is still there`, ...evidence.map(indent)]),
    ...(total > objects.length ? [`... and ${total - objects.length} more`] : []),
    ...(untouched > 0 ? [`${count(untouched, "object")} not deleted yet, because these come first`] : []),
    ...operators.flatMap(({ operator, state, evidence }) => [
      `operator ${displayName(operator)} is ${state}`,
      ...evidence.map(indent),
    ]),
    ...webhooks,
  ];
}
