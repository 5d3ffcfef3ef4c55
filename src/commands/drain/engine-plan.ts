import { mapParallel, unique } from "../../collections.ts";
import type { AnalysisOptions } from "../../detect/analyse.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { isCustomResource } from "../../detect/kinds/api-groups.ts";
import { carriersOpenTo } from "../../detect/kinds/carriers.ts";
import type { Crd } from "../../detect/kinds/crds.ts";
import { plannedKinds } from "../../detect/planning.ts";
import { dataSignIn } from "../../detect/scope/data-signs.ts";
import { takeInventory } from "../../guard/inventory.ts";
import { storedChoices } from "../../guard/stored-choices.ts";
import type { Client } from "../../kube/client.ts";
import { withServedKinds } from "../../kube/served-kinds.ts";
import { splitResource } from "../../model/kube-object.ts";
import { groupOf } from "../../model/manifest.ts";
import { annotatedRelease } from "../../model/owner.ts";
import {
  type Plan,
  type PlannedKind,
  type PlannedOperator,
  type Policy,
  planVersion,
  type ReleaseName,
} from "../../model/plan.ts";
import { type Extension, findExtensions } from "../../olm/extensions/find.ts";
import { readInstalledOperator } from "../../olm/extensions/installed-operator.ts";
import { withExtensions } from "../../olm/extensions/plan.ts";
import { withRightsForExtensions } from "../../olm/extensions/rights.ts";
import { type Installation, installationsIfAny, kindsOf, withInstallations } from "../../olm/installation.ts";
import { installedOperator } from "../../olm/installed-operator.ts";
import { grantsOfCsvs } from "../../olm/permissions.ts";
import { isOlmObject, isSubscribed, pathOfOperator } from "../../olm/resources.ts";
import { liveCrds } from "./live-crds.ts";
import { policyOf } from "./policy.ts";
import { recordOf, type Target } from "./target.ts";

/** What the engine is given for a target, and what that was made from. */
export interface EnginePlan {
  plan: Plan;
  inventory: Inventory;
  installations: Installation[];
  extensions: Extension[];
  /** What could not be understood of the release's values. */
  faults: string[];
}

/** `wishes` are the flags that were given. A guarded release's own settings are the defaults for the others. */
export async function makeEnginePlan(client: Client, target: Target, wishes: Partial<Policy>): Promise<EnginePlan> {
  const releaseNamespace = target.release.namespace;
  const stored = storedChoices(target.guards, target.stored);
  const options: AnalysisOptions = { releaseNamespace, choices: stored.choices };
  const first = takeInventory(target.manifests, options);
  const standIns = { release: target.release, operators: operatorsOf(first), record: recordOf(target) };
  const installations = await installationsIfAny(client, standIns);
  const extensions = await withRightsForExtensions(findExtensions(client, standIns, wishes.orphan));
  const ofExtensions = (await mapParallel(extensions, 2, (one) => readInstalledOperator(client, one))).flatMap(
    (operator) => operator ?? [],
  );
  const ofOlm = [...installations.flatMap(kindsOf), ...extensions.flatMap(({ kinds }) => kinds)];
  const excluded = options.choices?.kinds?.exclude;
  const add = unique([...(options.choices?.kinds?.add ?? []), ...ofOlm]);
  const unshipped = [
    ...first.kinds.filter(({ role, crd }) => role === "managed" && !crd).map(({ resource }) => resource),
    ...ofOlm,
  ];
  const own = await kindsOfOwnObjects(client, target, first);
  const wanted = unique([...unshipped, ...own]);
  const live = await liveCrds(client, wanted);
  const inventory =
    wanted.length === 0
      ? first
      : takeInventory(target.manifests, {
          releaseNamespace,
          choices: { ...options.choices, kinds: { add, exclude: excluded } },
          live,
        });

  const planned = plannedKinds(inventory).filter(({ resource }) => !isIdle(resource, inventory));
  const rest = own.filter((resource) => !planned.some((kind) => kind.resource === resource));
  const kinds = [...planned, ...ownOnly(rest, live, releaseNamespace)];
  const plan: Plan = {
    version: planVersion,
    release: await releaseOf(client, target, inventory),
    operators: operatorsOf(inventory),
    kinds,
    carriers: carriersOpenTo(
      [...[...inventory.operators, ...ofExtensions].flatMap(({ grants }) => grants), ...grantsOfCsvs(installations)],
      inventory,
    ),
    record: standIns.record,
    since: target.since,
    policy: policyOf(
      stored,
      target.guards,
      {
        operators: inventory.operators,
        holdsData: dataSignIn(inventory, [...installations.map(installedOperator), ...ofExtensions]),
      },
      wishes,
    ),
  };
  return {
    plan: withExtensions(withInstallations(plan, installations), extensions),
    inventory,
    installations,
    extensions,
    faults: stored.faults,
  };
}

export function operatorsOf({ operators }: Inventory): PlannedOperator[] {
  return operators.map(({ id, kind, name, namespace, boundIn, package: subscribed }) => ({
    id,
    kind,
    name,
    namespace,
    namespaces: boundIn,
    package: subscribed,
  }));
}

/** A chart of custom resources has no operator to outlive, but its objects still go in order. The cluster knows their plurals. */
async function kindsOfOwnObjects(client: Client, { manifests }: Target, inventory: Inventory): Promise<string[]> {
  if (inventory.operators.length > 0 && !inventory.partial) return [];
  const served = await withServedKinds(
    client,
    manifests.filter((manifest) => isCustomResource(manifest) && !isOlmObject(manifest)),
  );
  const spared = inventory.kinds.filter(({ reason }) => reason.type === "excluded");
  return unique(served.map(({ kind }) => kind.resource)).filter(
    (resource) => ![...spared, ...inventory.carriers].some((other) => other.resource === resource),
  );
}

/** A guard names it for other values than these, so the user may have no right to list it. */
function isIdle(resource: string, { kinds, manifests }: Inventory): boolean {
  const { group } = splitResource(resource);
  return (
    kinds.some((kind) => kind.resource === resource && kind.reason.type === "inherited") &&
    !manifests.some((manifest) => groupOf(manifest) === group)
  );
}

/** For kinds that a guard would leave to Helm, such as an application's ServiceMonitor. */
export function ownOnly(add: string[], live: Crd[], releaseNamespace: string): PlannedKind[] {
  const ordered = takeInventory([], { releaseNamespace, choices: { kinds: { add }, hasOperator: true }, live });
  return plannedKinds(ordered)
    .filter(({ resource }) => add.includes(resource))
    .map((kind) => ({ ...kind, role: "own" }));
}

/** Manifests that Helm installed belong to the release that their operator's annotations name. */
async function releaseOf(client: Client, { stored, release }: Target, { operators }: Inventory): Promise<ReleaseName> {
  const operator = operators.find((found) => !isSubscribed(found));
  if (stored || !operator) return release;
  const workload = await client.find(pathOfOperator(operator));
  return (workload && annotatedRelease(workload.metadata)) ?? release;
}
