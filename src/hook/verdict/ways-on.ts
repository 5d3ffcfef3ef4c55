import { assess, blockersOf } from "../../drain/decide/assess.ts";
import type { Outcome } from "../../drain/outcome.ts";
import { deletingByHand, needsPlugin, type Remedy, remediesFor } from "../../drain/remedies.ts";
import type { Item } from "../../model/item.ts";
import { ownerOf, viaOf } from "../../model/owner.ts";
import type { HookPlan, Plan, ReleaseName } from "../../model/plan.ts";
import type { Situation } from "../situation.ts";
import type { Ending } from "./ending.ts";

/** Who has to try again. Flux counts only if it keeps Helm's record in another namespace than the release's objects. */
export type Driver = { type: "helm" | "argocd" } | ({ type: "flux" } & ReleaseName);

type Plain = "again" | "roll-back" | "end-dry-run" | "remove-stand-down" | "skip-guard";

export type Way = Remedy | { type: Plain | "wait-longer" | "use-plugin" } | { type: "weigh-object"; item: Item };

export function driverOf({ hook, release }: HookPlan, { job, marker, operators, witnesses }: Situation): Driver {
  const owners = [marker ?? [], job ?? [], operators, witnesses]
    .flat()
    .map(({ metadata }) => ownerOf("", "", metadata));
  const via = viaOf(release, owners);
  if (via) return via.namespace === release.namespace ? { type: "helm" } : { type: "flux", ...via };
  return { type: hook.argocd && !owners.some((owner) => owner?.deployer === "helm") ? "argocd" : "helm" };
}

/** Every way out of a failed hook. The first needs no plugin, and deletes nothing that the guard would spare. */
export function waysOn({ policy }: HookPlan, ending: Ending, driver: Driver): Way[] {
  const first = firstWays(ending);
  const plain = (...types: (Plain | "wait-longer" | "use-plugin" | false)[]): Way[] =>
    types.flatMap((type) => (type && !first.some((way) => way.type === type) ? { type } : []));
  const forPlugin = first.filter(needsPlugin);
  const stuck = ending.type === "outcome" && ending.outcome.status === "stuck";
  const ways = [
    ...first.filter((way) => !needsPlugin(way)),
    ...plain(policy.dryRun && "roll-back", policy.dryRun ? "end-dry-run" : "again"),
    ...forPlugin,
    ...plain(
      stuck && "wait-longer",
      forPlugin.length === 0 && "use-plugin",
      "skip-guard",
      !policy.dryRun && "roll-back",
    ),
  ];
  // Helm's CLI takes one namespace for both the record and the objects, so under Flux it would act on the wrong ones.
  const needsHelm = /^(roll-back|restore-operator)$/;
  const needsRelease = (way: Way): boolean =>
    needsPlugin(way) || way.type === "wait-longer" || way.type === "use-plugin";
  return ways.filter(
    (way) => driver.type === "helm" || !(needsHelm.test(way.type) || (driver.type === "argocd" && needsRelease(way))),
  );
}

function firstWays(ending: Ending): Way[] {
  switch (ending.type) {
    case "outcome":
      return waysFrom(ending.outcome, ending.plan);
    case "came-late":
      return [{ type: "remove-stand-down" }];
    case "operator-lost":
      return [
        { type: "weigh-object", item: ending.item },
        { type: "delete-objects", items: [ending.item] },
      ];
    case "kind-lacking":
      return [{ type: "roll-back" }];
    default:
      return [];
  }
}

function waysFrom(outcome: Outcome, plan: Plan): Way[] {
  const { report, status } = outcome;
  // The user has other rights than a borrowed account.
  const assessment = plan.rights
    ? assess({ ...plan, rights: undefined }, outcome.assessment.snapshot)
    : outcome.assessment;
  const remedies = remediesFor({ status, report, assessment }).filter(
    // A scope that the hook narrowed itself is no reason to suggest the widest.
    (remedy) => !(plan.rights?.only && needsPlugin(remedy)),
  );
  const [first] = remedies;
  // No upgrade works before a rollback.
  if (first?.type === "deploy-keep") return [{ type: "roll-back" }, ...remedies];
  if (status !== "blocked" || first?.type === "disown") return remedies;
  const [blocker] = blockersOf(assessment);
  if (blocker) return [{ type: "weigh-object", item: blocker.item }, ...remedies];
  if (plan.policy.dryRun) return [];
  // Only the account's rights are in the way, so the user is given the drain's own deletes.
  const due = assessment.going.flatMap(({ verdict, hangs, item }) => (verdict === "delete" && hangs ? item : []));
  return [deletingByHand(assessment, due)];
}
