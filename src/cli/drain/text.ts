import { groupBy } from "../../collections.ts";
import type { Drained } from "../../commands/drain/drain.ts";
import type { DrainPlan } from "../../commands/drain/plan.ts";
import type { DrainQuestion } from "../../commands/drain/reporter.ts";
import type { TargetName } from "../../commands/drain/target.ts";
import type { Assessment } from "../../drain/decide/assess.ts";
import { inSteps } from "../../drain/decide/schedule.ts";
import { goes, type Judgement } from "../../drain/decide/verdict.ts";
import {
  describeReason,
  describeTrouble,
  describeVerdict,
  describeWarnings,
  type RunAgain,
} from "../../drain/messages.ts";
import { displayName } from "../../model/kube-object.ts";
import { count } from "../../text.ts";
import { table } from "../output/table.ts";
import { describeAdvice } from "./advice.ts";

export function describeTarget(target: TargetName): string {
  if (target.type === "namespace") return "objects with other operators' finalizers";
  if (target.type === "manifests") return `the manifests in ${target.input}`;
  return `${target.type === "release" ? "release" : "Subscription"} ${target.name}`;
}

export function headline(context: string, target: TargetName): string {
  const status = target.type === "release" ? ` (${target.status})` : "";
  const record = target.type === "release" && target.storedIn ? `, stored by Helm in namespace ${target.storedIn}` : "";
  return `Context ${context}, namespace ${target.namespace}, ${describeTarget(target)}${status}${record}`;
}

/** The objects of a plan in the order in which they go, and then those that stay. */
export function numbered({ going, schedule, judgements }: Assessment): [number | undefined, Judgement[]][] {
  return [
    ...inSteps(going, schedule).map((step, index): [number, Judgement[]] => [index + 1, step]),
    [undefined, judgements.filter((judgement) => !goes(judgement))],
  ];
}

export function describePlan({ engine, preview }: DrainPlan): string[] {
  const shortName = ({ item: { name, namespace } }: Judgement): string =>
    namespace && namespace !== engine.release.namespace ? `${namespace}/${name}` : name;
  // Objects with one reason share a row, and so do all that follow an owner.
  const rowOf = ({ item, verdict, reason }: Judgement): string =>
    JSON.stringify([item.resource, verdict, reason.type === "follows-owner" ? undefined : reason]);
  // A namespace's drain lists its kinds everywhere, only to see what would be harmed.
  const ofNamespace = engine.emptied !== undefined && !engine.release.name && engine.operators.length === 0;
  const isShown = (judgement: Judgement): boolean => !ofNamespace || goes(judgement);
  const rows = numbered(preview.assessment).flatMap(([step, judgements]) =>
    [...groupBy(judgements.filter(isShown), rowOf).values()].map((group) => {
      const [{ item, verdict, reason }] = group as [Judgement];
      return [
        String(step ?? "-"),
        verdict === "not-ours" ? "spare" : verdict,
        String(group.length),
        item.resource,
        group.slice(0, 3).map(shortName).join(", ") + (group.length > 3 ? ", ..." : ""),
        describeReason(reason),
      ];
    }),
  );
  return [
    ...(ofNamespace
      ? []
      : [`Scope: ${engine.policy.scope}. Operator: ${engine.operators.map(displayName).join(", ") || "none"}.`]),
    ...(rows.length > 0 ? table([["STEP", "ACTION", "COUNT", "KIND", "OBJECTS", "WHY"], ...rows]) : []),
  ];
}

export function describeDrainQuestion({ others, first, namespace }: DrainQuestion): string {
  const parts = [
    ...(others > 0 ? [`${count(others, first ? "object" : "new object")} that the release does not own`] : []),
    ...(namespace ? [`namespace ${namespace} with all that is in it`] : []),
  ];
  return `Delete ${parts.join(", and ")}?`;
}

export function describeOutcome({ outcome, advice, backup }: Omit<Drained, "target">, run: RunAgain): string[] {
  const remedies = [
    ...advice.map((one) => describeAdvice(one, run, outcome.assessment.plan.policy)),
    ...(["stuck", "interrupted"].includes(outcome.status) ? ["then run the same command again"] : []),
  ];
  return [
    ...describeWarnings(outcome),
    ...describeTrouble(outcome),
    ...(backup?.saved ? [`saved ${count(backup.saved, "object")} before the delete, in ${backup.file}`] : []),
    describeVerdict(outcome),
    ...remedies.map((line) => `- ${line}`),
  ];
}
