import type { DrainPlan } from "../../commands/drain/plan.ts";
import { describeEvidence } from "../../diagnose/messages.ts";
import { describeReason, explainHarm } from "../../drain/messages.ts";
import type { Outcome } from "../../drain/outcome.ts";
import type { Backup } from "../../kube/backup.ts";
import { itemAsJson } from "../output/item-json.ts";
import { numbered } from "./text.ts";

/** The keys that a release has in the JSON of both `drain` and `uninstall`. */
export function drainAsJson(plan: DrainPlan | undefined, outcome: Outcome | undefined): object {
  return {
    scope: plan?.engine.policy.scope,
    deleted: outcome?.deleted ?? 0,
    objects: (plan ? numbered(plan.preview.assessment) : []).flatMap(([step, judgements]) =>
      judgements.map(({ item, verdict, reason }) => ({
        ...itemAsJson(item),
        verdict,
        reason: describeReason(reason),
        step,
      })),
    ),
    harms: (outcome?.assessment.harms ?? []).map((harm) => ({
      ...itemAsJson(harm.item),
      type: harm.type,
      reason: explainHarm(harm),
      blocks: harm.blocks,
    })),
    unlisted: outcome?.assessment.snapshot.unseen ?? [],
    stuck: (outcome?.report?.objects ?? []).map(({ item, evidence }) => ({
      ...itemAsJson(item),
      evidence: evidence.map(describeEvidence),
    })),
  };
}

export function savedIn(backup: Backup | undefined): string | undefined {
  return backup?.saved ? backup.file : undefined;
}
