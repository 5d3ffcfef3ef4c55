import { groupBy, unique } from "../../collections.ts";
import { type Prediction, type Result, resultOf } from "../../commands/audit/prediction.ts";
import { firstLines } from "../../diagnose/messages.ts";
import { count, indent } from "../../text.ts";
import { table } from "../output/table.ts";
import { describeGuard, describeNotSeen, describeRemark } from "./messages.ts";
import { describeConsequences, describeFirstStep, removalCommand } from "./removal.ts";

const outcomes: Record<Result, string> = {
  clean: "would uninstall cleanly",
  hangs: "would hang",
  destroys: "would destroy objects outside the release",
  refused: "would be refused by the guard",
  fails: "would fail",
  unknown: "could not be judged",
};

/** One line a release, then the details of those that have any. */
export function describeAudit(predictions: Prediction[]): string[] {
  if (predictions.length === 0) return ["There is no release."];
  const rows = predictions.map((prediction) => {
    const { release, status = "-", guard } = prediction;
    return [release.namespace, release.name, status, describeGuard(guard), resultOf(prediction)];
  });
  const byResult = groupBy(predictions, resultOf);
  const tally = Object.entries(outcomes).flatMap(([result, words]) => {
    const amount = byResult.get(result as Result)?.length;
    return amount ? `${amount} ${words}` : [];
  });
  return [
    ...table([["NAMESPACE", "RELEASE", "STATUS", "GUARD", "HELM UNINSTALL"], ...rows]),
    ...predictions.flatMap(describeDetails),
    "",
    `${count(predictions.length, "release")}: ${tally.join(", ")}.`,
  ];
}

function describeDetails(prediction: Prediction): string[] {
  const { release, findings, warnings, unseen, removal } = prediction;
  // A long list of one sort must not hide another.
  const some = (remarks: Prediction["warnings"], prefix: string): string[] =>
    [...groupBy(remarks, ({ type }) => type).values()].flatMap((ofType) =>
      firstLines(ofType, (remark) => prefix + describeRemark(remark)),
    );
  const stoppedByHook = findings[0]?.type === "hook" && findings[0].fault.event === "pre-delete";
  const lines = [
    ...some(stoppedByHook ? findings.filter(({ type }) => type === "hook") : findings, ""),
    ...some(stoppedByHook ? findings.filter(({ type }) => type !== "hook") : [], "with that hook skipped, "),
    ...unique(unseen.map(describeNotSeen)),
    ...some(warnings, "warning: "),
    ...(removal
      ? [
          ...firstLines(removal.first, (step) => `first, ${describeFirstStep(step, removal)}`),
          `remove the release with: ${removalCommand(removal)}`,
          ...describeConsequences(removal).map(indent),
        ]
      : []),
  ];
  const title = `${release.namespace}/${release.name} ${outcomes[resultOf(prediction)]}`;
  return lines.length > 0 ? ["", title, ...lines.map(indent)] : [];
}
