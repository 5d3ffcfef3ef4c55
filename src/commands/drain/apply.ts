import type { Assessment } from "../../drain/decide/assess.ts";
import { inSteps } from "../../drain/decide/schedule.ts";
import { deletedWith } from "../../drain/decide/snapshot.ts";
import type { Judgement } from "../../drain/decide/verdict.ts";
import { drain } from "../../drain/drain.ts";
import type { Outcome } from "../../drain/outcome.ts";
import { lacking } from "../../kube/access.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { requireRights, rightsToDrain } from "./permissions.ts";
import { collecting, type DrainPlan } from "./plan.ts";
import type { DrainReporter } from "./reporter.ts";

export interface ApplyOptions {
  reporter: Pick<DrainReporter, "progress" | "confirm">;
  backup?: Backup;
  /** One that a later step deletes. It is asked about together with the first deletes. */
  namespace?: string;
}

/** Drains. Each object is agreed to and saved before its delete, also one that appears after the plan was made. */
export async function applyDrain(
  { client, signal }: Cluster,
  { engine, preview, msLeft, objects }: DrainPlan,
  { reporter, backup, namespace }: ApplyOptions,
): Promise<Outcome> {
  const agreed = new Set<string>();
  let first = true;
  const approve = async (assessment: Assessment): Promise<void> => {
    const fresh = lostIn(assessment).filter(({ item }) => !agreed.has(item.uid));
    if (fresh.length === 0 && !first) return;
    if (assessment !== preview.assessment) requireRights(await lacking(client, rightsToDrain(assessment)));
    const others = fresh.filter(({ own }) => !own).length;
    const question = { type: "drain", others, first, namespace: first ? namespace : undefined } as const;
    if (others > 0 || question.namespace) await reporter.confirm(question);
    backup?.add(fresh.flatMap(({ item }) => objects?.get(item.uid) ?? []));
    for (const { item } of fresh) agreed.add(item.uid);
    first = false;
  };
  const outcome = await drain(client, engine, {
    deadline: Date.now() + msLeft,
    signal,
    preview,
    onEvent: (event) => reporter.progress(event),
    onObject: collecting(objects),
    beforeDeletes: approve,
  });
  if (outcome.status === "drained") await approve(outcome.assessment);
  return outcome;
}

/** What the drain deletes, and what it leaves to go with its CRD or namespace; in the order of a restore. */
function lostIn({ judgements, going, schedule, snapshot }: Assessment): Judgement[] {
  return [
    ...inSteps(going, schedule)
      .flat()
      .filter(({ verdict }) => verdict === "delete"),
    ...judgements.filter(({ verdict, item }) => verdict === "leave" && deletedWith(snapshot, item, "goes")),
  ].reverse();
}
