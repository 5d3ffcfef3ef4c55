import { unique } from "../../collections.ts";
import type { Snapshot } from "../../drain/decide/snapshot.ts";
import type { ReleaseState, StoredRelease } from "../../helm/releases.ts";
import type { Item } from "../../model/item.ts";
import { isDeleteHook, isKind, type Manifest } from "../../model/manifest.ts";
import type { Operator } from "../../model/operator.ts";
import { helmRelease } from "../../model/owner.ts";
import type { Plan, ReleaseName } from "../../model/plan.ts";
import type { Installation } from "../../olm/installation.ts";
import { accountsOfCsvs } from "../../olm/permissions.ts";
import type { DrainRequest } from "../drain/plan.ts";
import { goingObjects, type Target } from "../drain/target.ts";
import type { HelmFlags, HelmUninstall } from "./helm-uninstall.ts";
import type { LeftoverSearch } from "./leftover-search.ts";
import type { NamespaceToDelete } from "./namespace/disposable.ts";

export interface UninstallOptions extends DrainRequest, HelmFlags {
  keepHistory?: boolean;
  ignoreNotFound?: boolean;
  prune?: boolean;
  withDependents?: boolean;
  /** Every release of a namespace is wanted. */
  all?: boolean;
  /** The namespace to delete last. */
  namespace?: NamespaceToDelete;
  /** As in `Plan`. */
  emptied?: string;
  again: (...words: string[]) => string;
}

/** What follows the drain. Each step holds all that it needs, and can be run again. */
export type Step =
  | { type: "remove-subscriptions"; installations: Installation[] }
  | HelmUninstall
  | { type: "await-removal"; release: ReleaseName; objects: Manifest[]; dependents: Item[]; operators: Operator[] }
  | { type: "clear-leftovers"; search: LeftoverSearch; prune: boolean }
  /** Without a drain, nobody was asked about it yet. */
  | { type: "delete-namespace"; namespace: NamespaceToDelete; search: LeftoverSearch; ask: boolean }
  | { type: "remove-record"; stored: ReleaseName & ReleaseState };

export interface StepFacts {
  target: Target;
  plan: Plan;
  installations: Installation[];
  /** The objects of their bundles. */
  bundle: string[];
  /** The cluster before the drain. A run that takes up a killed one after Helm's step has none. */
  before?: Snapshot;
  /** What the garbage collector takes once Helm has deleted its owners. */
  afterHelm?: Item[];
}

/** Helm's record goes last, so that a second run can take up at any step. */
export function stepsAfterDrain(facts: StepFacts, options: UninstallOptions): Step[] {
  const { target, installations, before, afterHelm = [] } = facts;
  const search = leftoverSearchOf(facts);
  const { release, stored } = target;
  const steps: Step[] = [];
  if (before && installations.length > 0) steps.push({ type: "remove-subscriptions", installations });
  if (before && stored) steps.push(helmUninstallOf(target, stored, options, search));
  const operators = options.cascade === "orphan" ? [] : (before?.operators ?? []).filter(({ serves }) => !serves);
  steps.push(
    { type: "await-removal", release, objects: goingObjects(target), dependents: afterHelm, operators },
    { type: "clear-leftovers", search, prune: options.prune ?? false },
  );
  if (options.namespace) steps.push({ type: "delete-namespace", namespace: options.namespace, search, ask: !before });
  // A record goes with the namespace that it lies in.
  if (stored && !options.keepHistory && stored.namespace !== options.namespace?.name)
    steps.push({ type: "remove-record", stored });
  return steps;
}

function helmUninstallOf(
  target: Target,
  stored: StoredRelease,
  { hooks, cascade, wait, waitStrategy, description, again }: UninstallOptions,
  { plan, going }: LeftoverSearch,
): HelmUninstall {
  const { release, manifests, guards } = target;
  return {
    type: "helm-uninstall",
    stored,
    namespace: release.namespace,
    flags: { hooks, cascade, wait, waitStrategy, description },
    timeoutSeconds: plan.policy.timeoutSeconds,
    objects: goingObjects(target),
    record: plan.record,
    going,
    again,
    deleteHooks: manifests.filter(isDeleteHook),
    standDowns: guards.map(({ plan: { hook } }) => ({
      name: hook.standDown,
      namespace: hook.namespace ?? release.namespace,
    })),
  };
}

export function leftoverSearchOf({ target, plan, installations, bundle, before }: StepFacts): LeftoverSearch {
  const inRelease = (kind: string): string[] =>
    goingObjects(target)
      .filter((manifest) => isKind(manifest, "", kind))
      .map(({ metadata }) => `${metadata.namespace ?? target.release.namespace}/${metadata.name}`);
  const created = before?.operators.map((operator) => operator.created) ?? [];
  return {
    plan,
    installations,
    bundle,
    going: {
      accounts: unique([...inRelease("ServiceAccount"), ...accountsOfCsvs(installations)]),
      services: inRelease("Service"),
      since: target.since ?? Math.min(...created),
      ours: before?.ours ?? helmRelease(plan.release, plan.record.via),
    },
    finalizers: unique(before?.items.flatMap(({ finalizers, bystander }) => (bystander ? [] : finalizers)) ?? []),
    operators: before?.operators ?? [],
  };
}
