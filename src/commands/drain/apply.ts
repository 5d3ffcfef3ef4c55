import type { Assessment } from "../../drain/decide/assess.ts";
import { inSteps } from "../../drain/decide/schedule.ts";
import { deletedWith } from "../../drain/decide/snapshot.ts";
import { drain } from "../../drain/drain.ts";
import type { Outcome } from "../../drain/outcome.ts";
import type { Right } from "../../kube/access.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import type { Plan } from "../../model/plan.ts";
import { count } from "../../text.ts";
import { requireRights, rightsToDrain } from "./permissions.ts";
import type { Reporter } from "./reporter.ts";
import { confineToVisible } from "./visible-namespaces.ts";

export interface DrainSteps {
  reporter: Reporter;
  backup?: Backup;
  /** What later steps need. It is checked before the first delete too. */
  laterRights?: Right[];
  /** What a later step deletes that the release does not own. It is asked together with the first deletes. */
  laterQuestion?: string;
}

export interface Drained {
  outcome: Outcome;
  /** The first look, which still had everything in it. */
  first: Assessment;
}

/** Drains from the client: shows the plan, checks the rights, asks, and saves the objects, all before the first delete. */
export async function drainPlan(
  { client, signal }: Cluster,
  wide: Plan,
  { reporter, backup, laterRights = [], laterQuestion }: DrainSteps,
): Promise<Drained> {
  const { plan, blind } = await confineToVisible(client, wide);
  if (blind.length > 0)
    reporter.note(
      `warning: without the right to list them, ${blind.join(", ")} are not checked for the operator's finalizers`,
    );
  const objects = new Map<string, KubeObject>();
  const agreed = new Set<string>();
  let first: Assessment | undefined;

  const clear = async (assessment: Assessment): Promise<void> => {
    const opening = !first;
    first ??= assessment;
    if (opening) reporter.showPlan(plan, assessment);
    const doomed = assessment.judgements.filter(
      ({ verdict, item }) => verdict === "leave" && deletedWith(assessment.snapshot, item, "goes"),
    );
    // Restoring runs the other way round.
    const deleted = [
      ...inSteps(assessment.going, assessment.schedule)
        .flat()
        .filter(({ verdict }) => verdict === "delete"),
      ...doomed,
    ].reverse();
    const fresh = deleted.filter(({ item }) => !agreed.has(item.uid));
    if (fresh.length === 0 && !opening) return;
    await requireRights(client, [...rightsToDrain(assessment), ...(opening ? laterRights : [])]);
    if (plan.policy.dryRun) return;
    const others = fresh.filter(({ own }) => !own).length;
    const questions = [
      ...(others > 0 ? [`${count(others, opening ? "object" : "new object")} that the release does not own`] : []),
      ...(opening && laterQuestion ? [laterQuestion] : []),
    ];
    if (questions.length > 0) await reporter.confirm(`Delete ${questions.join(", and ")}?`);
    backup?.add(fresh.flatMap(({ item }) => objects.get(item.uid) ?? []));
    for (const { item } of fresh) agreed.add(item.uid);
  };

  const outcome = await drain(client, plan, {
    deadline: Date.now() + plan.policy.timeoutSeconds * 1000,
    signal,
    onEvent: (event) => reporter.progress(event),
    onObject:
      backup &&
      ((item, object) =>
        objects.set(item.uid, { ...object, metadata: { ...object.metadata, managedFields: undefined } })),
    beforeDeletes: clear,
  });
  if (outcome.status === "drained" || outcome.status === "planned") await clear(outcome.assessment);
  else if (!first) reporter.showPlan(plan, outcome.assessment);
  return { outcome, first: first ?? outcome.assessment };
}
