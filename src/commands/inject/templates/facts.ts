import { groupBy, unique } from "../../../collections.ts";
import type { FoundOperator, Inventory } from "../../../detect/inventory.ts";
import { isWorkload } from "../../../detect/operators/candidates.ts";
import { identityOf } from "../../../detect/operators/rbac.ts";
import { kindsToDrain, plannedKinds } from "../../../detect/planning.ts";
import { type HookRules, hookRules } from "../../../guard/hook-rules.ts";
import { type NamespaceGuard, namespaceGuardOf } from "../../../guard/namespace-guard.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { groupOf, hookEvents, hookWeight, listOf, type Manifest, podSpecOf } from "../../../model/manifest.ts";
import { fileOf, subchartOf } from "../../../model/manifest-source.ts";
import { type Plan, planVersion } from "../../../model/plan.ts";
import { isSubscribed } from "../../../olm/resources.ts";

/** How the templates find an operator among what its file renders. */
interface OperatorLocation {
  id: string;
  file: string;
  clusterWide: boolean;
  container?: string;
  place?: number;
  of?: number;
  /** All Subscriptions in the file are meant. */
  subscription?: boolean;
}

/** What the templates are told about the chart. It holds no rendered name, so it is the same for any release. */
export interface Facts {
  plan: Pick<Plan, "version" | "kinds" | "carriers">;
  operators: OperatorLocation[];
  groups: string[];
  /** Templates that the guard renders to learn what the values made of them. */
  files: string[];
  /** One template for each subchart whose CRDs Helm deletes. */
  crdFiles: string[];
  /** Templates that set values, and so have to run before those. Injected charts store this key. */
  preludes?: string[];
  firstWeight: number;
  rules: HookRules;
  policies: NamespaceGuard;
}

// The same in every guard, so that the guards of several subcharts interleave.
const usualFirstWeight = -100_000;
const weightsUsed = 10;

export function factsOf(inventory: Inventory): Facts {
  const { manifests, releaseNamespace, operators } = inventory;
  const kinds = kindsToDrain(inventory);
  const groups = unique(kinds.map(({ resource }) => splitResource(resource).group)).sort();
  const identities = operators.flatMap(({ manifest }) => [
    manifest,
    ...identityOf(manifest, manifests, releaseNamespace),
  ]);
  const hookResources = manifests.filter(
    (manifest) => groups.includes(groupOf(manifest)) && hookEvents(manifest).length > 0,
  );
  const goingCrds = filesOf(kinds.flatMap(({ crd }) => (crd?.goes ? [crd.manifest] : [])));
  const crdFiles = [...groupBy(goingCrds, (file) => file.split("templates/")[0]).values()].map(
    ([first]) => first as string,
  );
  const theirWeights = manifests.filter((manifest) => hookEvents(manifest).includes("pre-delete")).map(hookWeight);
  return {
    plan: { version: planVersion, kinds: plannedKinds(inventory), carriers: inventory.carriers },
    operators: operators
      .filter(
        (operator) =>
          !isSubscribed(operator) ||
          operators.find((other) => isSubscribed(other) && other.manifest.source === operator.manifest.source) ===
            operator,
      )
      .map((operator) => locate(operator, manifests)),
    groups,
    files: unique([...filesOf([...identities, ...hookResources]), ...crdFiles]),
    crdFiles,
    firstWeight: Math.min(usualFirstWeight, ...theirWeights.map((weight) => weight - weightsUsed)),
    rules: hookRules(inventory),
    policies: namespaceGuardOf(inventory),
  };
}

function filesOf(manifests: Manifest[]): string[] {
  return unique(manifests.flatMap((manifest) => fileOf(manifest) ?? []))
    .filter((file) => /^(charts\/[^/]+\/)*templates\//.test(file))
    .sort();
}

function locate({ id, manifest, boundIn }: FoundOperator, manifests: Manifest[]): OperatorLocation {
  if (!isWorkload(manifest)) return { id, file: fileOf(manifest) ?? "", clusterWide: true, subscription: true, of: -1 };
  const siblings = manifests.filter((other) => isWorkload(other) && other.source === manifest.source);
  const containersOf = (workload: Manifest): string[] => listOf(podSpecOf(workload).containers).map(({ name }) => name);
  const others = siblings.filter((other) => other !== manifest).flatMap(containersOf);
  const container = containersOf(manifest).find((name) => !others.includes(name)) ?? containersOf(manifest)[0];
  return {
    id,
    file: fileOf(manifest) ?? "",
    clusterWide: boundIn === undefined,
    ...(siblings.length > 1 && { container }),
    place: siblings.indexOf(manifest),
    of: siblings.length,
  };
}

/** The subcharts whose own guards step back, as paths that start at the chart's name. */
export function coveredSubcharts(chartName: string, { operators }: Inventory): string[] {
  const paths = operators.flatMap(({ manifest }) => {
    const parts = subchartOf(manifest).match(/charts\/[^/]+/g) ?? [];
    return parts.map((_, index) => [chartName, ...parts.slice(0, index + 1)].join("/"));
  });
  return unique(paths).sort();
}
