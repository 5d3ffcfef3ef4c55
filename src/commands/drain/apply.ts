import { mapParallel } from "../../collections.ts";
import type { Assessment } from "../../drain/decide/assess.ts";
import { inSteps } from "../../drain/decide/schedule.ts";
import { deletedWith } from "../../drain/decide/snapshot.ts";
import type { Judgement } from "../../drain/decide/verdict.ts";
import { drain, isFresh } from "../../drain/drain.ts";
import type { Outcome } from "../../drain/outcome.ts";
import { requireSameRevision, type StoredRelease } from "../../helm/releases.ts";
import { lacking } from "../../kube/access.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { pathOfItem } from "../../kube/paths.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { announceLeaving, noteOrphans, withdrawLeaving } from "./operator-annotations.ts";
import { requireRights, rightsToDrain } from "./permissions.ts";
import { collecting, type DrainPlan } from "./plan.ts";
import type { DrainReporter } from "./reporter.ts";

export interface ApplyOptions {
  reporter: Pick<DrainReporter, "progress" | "confirm">;
  backup?: Backup;
  /** One that a later step deletes. It is asked about together with the first deletes. */
  namespace?: string;
  /** The record that the plan was made from. */
  stored?: StoredRelease;
  /** The UIDs that an earlier question covered. */
  asked?: ReadonlySet<string>;
}

// A question, a slow operator or the releases ahead of it can take longer than this.
const recordFreshMs = 5000;

/** Drains. Each object is agreed to and saved before its delete, also one that appears after the plan was made. */
export async function applyDrain(
  { client, signal }: Cluster,
  { engine, preview, msLeft, objects, foresight }: DrainPlan,
  { reporter, backup, namespace, stored, asked }: ApplyOptions,
): Promise<Outcome> {
  /** The resource version that was last saved, by UID. */
  const agreed = new Map<string, string | undefined>();
  let first = true;
  const approve = async (assessment: Assessment): Promise<void> => {
    const lost = lostIn(assessment);
    const fresh = lost.filter(({ item }) => !agreed.has(item.uid));
    if (fresh.length > 0 || first) {
      if (assessment !== preview.assessment) requireRights(await lacking(client, rightsToDrain(assessment)));
      const others = fresh.filter(({ own, item }) => !own && !asked?.has(item.uid)).length;
      const opening = first && !asked;
      const question = { type: "drain", others, first: opening, namespace: opening ? namespace : undefined } as const;
      if (others > 0 || question.namespace) await reporter.confirm(question);
    }
    if (first && stored && Date.now() > stored.readAt + recordFreshMs) await requireSameRevision(stored);
    // An object whose turn comes later may have changed since it was saved. A carrier was listed without its content.
    const unsaved = lost.filter(
      ({ item }) => !agreed.has(item.uid) || (!item.terminating && agreed.get(item.uid) !== item.resourceVersion),
    );
    const whole = async ({ item }: Judgement): Promise<KubeObject | undefined> =>
      objects?.get(item.uid) ?? (await client.find(pathOfItem(item)));
    if (backup) backup.add((await mapParallel(unsaved, 8, whole)).flatMap((object) => object ?? []));
    await noteOrphans(client, assessment, engine.policy.scope);
    for (const { item } of unsaved) agreed.set(item.uid, item.resourceVersion);
    first = false;
  };
  const run = (earlier: Outcome | undefined): Promise<Outcome> =>
    drain(client, engine, {
      deadline: Date.now() + msLeft,
      signal,
      preview: earlier,
      onEvent: (event) => reporter.progress(event),
      onObject: collecting(objects),
      beforeDeletes: approve,
      ...foresight,
    });

  const { snapshot } = preview.assessment;
  const shared = snapshot.peers.length > 0;
  let outcome: Outcome | undefined;
  try {
    // Of two installs that go at once, the one that looks last then sees the other's word.
    if (shared) await announceLeaving(client, snapshot, engine.policy.timeoutSeconds);
    outcome = await run(shared ? undefined : preview);
    if (outcome.status !== "drained") return outcome;
    await approve(outcome.assessment);
    if (isFresh(outcome)) return outcome;
    // The user took a while to answer, and what follows the drain cannot be undone.
    const { deleted } = outcome;
    outcome = await run(outcome);
    return { ...outcome, deleted: deleted + outcome.deleted };
  } finally {
    if (shared && outcome?.status !== "drained") await withdrawLeaving(client.within({}), snapshot);
  }
}

/** What the drain deletes, and what it leaves to go with its CRD or namespace; in the order of a restore. */
export function lostIn({ judgements, going, schedule, snapshot }: Assessment): Judgement[] {
  return [
    ...inSteps(going, schedule)
      .flat()
      .filter(({ verdict }) => verdict === "delete"),
    ...judgements.filter(({ verdict, item }) => verdict === "leave" && deletedWith(snapshot, item, "goes")),
  ].reverse();
}
