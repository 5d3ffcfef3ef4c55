import { goes, type Judgement } from "../../drain/decide/verdict.ts";
import type { Outcome } from "../../drain/outcome.ts";
import { requireSameRevision, type StoredRelease } from "../../helm/releases.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Cluster } from "../../kube/cluster.ts";
import type { Item } from "../../model/item.ts";
import { splitResource } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import type { Plan } from "../../model/plan.ts";
import { recordKey } from "../../model/record.ts";
import { applyDrain } from "../drain/apply.ts";
import { requireRights } from "../drain/permissions.ts";
import { backupFor, type DrainRequest, isClear, planDrain } from "../drain/plan.ts";
import { requireNoStoredDryRun } from "../drain/policy.ts";
import type { DrainReporter } from "../drain/reporter.ts";
import { releaseTarget } from "../drain/target.ts";
import { lookAtUpgrade, type UpgradeLook } from "./look.ts";
import { type Obstacle, ownership } from "./obstacles.ts";

export interface UpgradeRequest {
  /** The revision that Helm upgrades from, and the last of all. */
  base: StoredRelease;
  last: StoredRelease;
  rendered: Manifest[];
  /** Absent unless the user has asked for a drain. */
  drain?: DrainRequest;
}

/** The upgrade may go ahead unless there are `obstacles`. */
export interface Way {
  /** It takes away something that could have done harm. */
  looked: boolean;
  obstacles: Obstacle[];
  unseen: string[];
  /** How the drain ended, or would end. */
  outcome?: Outcome;
  /** The obstacles that the drain's rules spare. */
  spared: Judgement[];
  backup?: Backup;
}

/** Looks for what the upgrade would harm. If asked to, it drains that, but only if all of it can go. */
export async function clearWay(cluster: Cluster, request: UpgradeRequest, reporter: DrainReporter): Promise<Way> {
  const { base, last, rendered, drain } = request;
  const target = releaseTarget(base);
  const lookNow = (): Promise<UpgradeLook | undefined> => lookAtUpgrade(cluster, target, rendered, drain?.policy ?? {});
  const look = await lookNow();
  const way: Way = {
    looked: look !== undefined,
    obstacles: look?.obstacles ?? [],
    unseen: look?.unseen ?? [],
    spared: [],
  };
  if (!look || !drain || way.obstacles.length === 0) return way;

  reporter.started(target.name);
  const engine = { ...look.engine, plan: drainPlanOf(look) };
  const foresight = { removedEarlier: look.ownWorkloads };
  const plan = await planDrain(cluster, engine, { ...drain, foresight }, (event) => reporter.progress(event));
  reporter.planned(plan);
  requireNoStoredDryRun(plan.engine.policy, drain.policy);
  const inTheWay = new Set(way.obstacles.map(({ item }) => item.uid));
  const spared = plan.preview.assessment.judgements.filter(
    (judgement) => inTheWay.has(judgement.item.uid) && !goes(judgement),
  );
  if (spared.length > 0 || !isClear(plan.preview)) return { ...way, spared, outcome: plan.preview };
  requireRights(plan.missingRights);
  if (drain.policy.dryRun) return { ...way, obstacles: [], outcome: plan.preview };

  const backup = backupFor(drain, base);
  const outcome = await applyDrain(cluster, plan, { reporter, backup, stored: last });
  if (outcome.status !== "drained") return { ...way, outcome, backup };
  // Something may have come meanwhile, and the upgrade cannot be undone either.
  const obstacles = (await lookNow())?.obstacles ?? [];
  await requireSameRevision(last);
  return { ...way, obstacles, outcome, backup };
}

/** The usual rules, for the obstacles alone, with their owners, which would make them again. */
function drainPlanOf({ obstacles, items, records, engine: { plan } }: UpgradeLook): Plan {
  const byUid = new Map(items.filter(({ bystander }) => !bystander).map((item) => [item.uid, item]));
  const wanted = new Set<Item>(obstacles.map(({ item }) => item));
  // A Set's iterator also visits what is added on the way.
  for (const { controller } of wanted) {
    const owner = byUid.get(controller ?? "");
    if (owner) wanted.add(owner);
  }
  // Helm would make again what the new revision renders, and empty.
  const going = [...wanted].filter((item) => ownership(records, item) !== "rendered");
  const own = going.filter((item) => ownership(records, item) === "removed");
  const keys = own.map((item) => recordKey(splitResource(item.resource).group, item));
  return {
    ...plan,
    only: going.map(({ uid }) => uid),
    record: { ...plan.record, deleted: [...plan.record.deleted, ...keys] },
    // An object without a finalizer is in the way too, if its CRD goes.
    policy: { ...plan.policy, purge: true },
  };
}
