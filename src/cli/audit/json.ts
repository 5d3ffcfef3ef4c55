import { unique } from "../../collections.ts";
import { type Prediction, resultOf, type Warning } from "../../commands/audit/prediction.ts";
import { itemAsJson } from "../output/item-json.ts";
import { describeNotSeen, describeRemark } from "./messages.ts";
import { describeFirstStep, removalCommand } from "./removal.ts";

export function predictionAsJson(prediction: Prediction): object {
  const { release, storedIn, status, revision, guard, findings, warnings, unseen, removal } = prediction;
  return {
    name: release.name,
    namespace: release.namespace,
    storedIn,
    status,
    revision,
    guard: guard.type,
    result: resultOf(prediction),
    findings: findings.map(remarkAsJson),
    warnings: warnings.map(remarkAsJson),
    unseen: unique(unseen.map(describeNotSeen)),
    remedy: removal && {
      first: removal.first.map((step) => describeFirstStep(step, removal)),
      command: removalCommand(removal),
      alsoDeletes: removal.alsoDeletes.map(itemAsJson),
      alsoUninstalls: removal.dependents,
    },
  };
}

function remarkAsJson(remark: Warning): object {
  return { type: remark.type, object: objectOf(remark), reason: describeRemark(remark) };
}

function objectOf(remark: Warning): object | undefined {
  if ("item" in remark) return itemAsJson(remark.item);
  if ("harm" in remark) return itemAsJson(remark.harm.item);
  if ("refusal" in remark) return "item" in remark.refusal ? itemAsJson(remark.refusal.item) : undefined;
  const { kind, name, namespace } =
    "fault" in remark
      ? remark.fault.hook
      : "object" in remark
        ? remark.object
        : "hook" in remark
          ? remark.hook
          : remark.operator;
  return { kind, name, namespace };
}
