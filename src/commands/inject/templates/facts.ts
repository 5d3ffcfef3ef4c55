import type { ChartSource } from "../../../chart/sources.ts";
import { unique } from "../../../collections.ts";
import type { FoundOperator, Inventory } from "../../../detect/inventory.ts";
import { helperWord, isWorkload } from "../../../detect/operators/candidates.ts";
import { identityOf } from "../../../detect/operators/rbac.ts";
import { kindsToDrain, plannedKinds } from "../../../detect/planning.ts";
import { type HookRules, hookRules, hookSight } from "../../../guard/hook-rules.ts";
import { defaultImage, type Image, parseImage } from "../../../guard/image.ts";
import { type NamespaceGuard, namespaceGuardOf } from "../../../guard/namespace-guard/namespace-guard.ts";
import type { RenderedGuard } from "../../../guard/rendered-guard.ts";
import { type ValueRules, valueRules } from "../../../guard/value-rules.ts";
import { splitResource } from "../../../model/kube-object.ts";
import { hookEvents, hookWeight, listOf, type Manifest, podSpecOf } from "../../../model/manifest.ts";
import { fileOf, subchartOf } from "../../../model/manifest-source.ts";
import { type Plan, planVersion } from "../../../model/plan.ts";
import { isSubscribed, removalResources } from "../../../olm/resources.ts";
import { folderOf, templateFilesOf } from "./template-files.ts";

/** How the templates find an operator among what its file renders. */
interface OperatorLocation {
  id: string;
  file: string;
  clusterWide: boolean;
  container?: string;
  /** Other workloads share its file, so only its container or its place tells it. */
  shared?: boolean;
  place?: number;
  of?: number;
  /** All Subscriptions in the file are meant. */
  subscription?: boolean;
}

/** What the templates are told about the chart. It holds no rendered name, so it is the same for any release. */
export interface Facts {
  plan: Pick<Plan, "version" | "kinds" | "carriers" | "related" | "unlisted">;
  operators: OperatorLocation[];
  /** The workloads that are no operators, each as its file and its first container. */
  others: string[];
  /** What the name of a workload looks like that only helps an operator. */
  helperNames: string;
  /** The plurals of the plan's kinds by their group, each with whether the operator manages it. */
  groups: Record<string, Record<string, boolean>>;
  /** Templates that the guard renders to learn what the values made of them. */
  files: string[];
  /** Those of them without which the chart must not render. */
  essential: string[];
  /** The subcharts whose guards this one replaces, each with the scope that it had. */
  subcharts: Record<string, string>;
  /** The folders of the subcharts that rendered nothing. */
  dormant: string[];
  stockImage: Image;
  firstWeight: number;
  rules: HookRules;
  policies: NamespaceGuard;
  valueRules: ValueRules;
}

// The same in every guard, so that the guards of several subcharts interleave.
const usualFirstWeight = -100_000;
const weightsUsed = 10;

export function factsOf(inventory: Inventory, sources: ChartSource[], inner: RenderedGuard[]): Facts {
  const { manifests, releaseNamespace, operators } = inventory;
  const kinds = kindsToDrain(inventory);
  const sight = hookSight(inventory);
  const identities = operators.flatMap(({ manifest }) => [
    manifest,
    ...identityOf(manifest, manifests, releaseNamespace),
  ]);
  const goingCrds = kinds.flatMap(({ crd }) => (crd?.goes && !crd.switchedOnBy ? [crd.manifest] : []));
  const essential = filesOf([...identities, ...goingCrds]);
  const resources = [...kinds.map(({ resource }) => resource), ...sight.related, ...removalResources.deleted];
  const theirWeights = manifests.filter((manifest) => hookEvents(manifest).includes("pre-delete")).map(hookWeight);
  const groups: Facts["groups"] = {};
  for (const { resource, role } of kinds) {
    const { plural, group } = splitResource(resource);
    groups[group] = { ...groups[group], [plural]: role === "managed" };
  }
  const scopeOf = (path: string): string =>
    inner.find(({ manifest }) => subchartOf(manifest) === path)?.plan.policy.scope ?? "";
  return {
    plan: { version: planVersion, kinds: plannedKinds(inventory), ...sight },
    operators: operators
      .filter(
        (operator) =>
          !isSubscribed(operator) ||
          operators.find((other) => isSubscribed(other) && other.manifest.source === operator.manifest.source) ===
            operator,
      )
      .map((operator) => locate(operator, manifests)),
    others: unique(
      manifests
        .filter((manifest) => isWorkload(manifest) && !operators.some((operator) => operator.manifest === manifest))
        .map((manifest) => `${fileOf(manifest)} ${listOf(podSpecOf(manifest).containers)[0]?.name}`),
    ).sort(),
    helperNames: helperWord.source,
    groups,
    files: unique([...templateFilesOf(sources, resources), ...essential]),
    essential,
    subcharts: Object.fromEntries(coveredSubcharts(inventory).map((path) => [path, scopeOf(path)])),
    dormant: sources
      .map(folderOf)
      .filter((folder) => !manifests.some((manifest) => fileOf(manifest)?.startsWith(folder))),
    stockImage: parseImage(defaultImage),
    firstWeight: Math.min(usualFirstWeight, ...theirWeights.map((weight) => weight - weightsUsed)),
    rules: hookRules(inventory),
    policies: namespaceGuardOf(inventory),
    valueRules: valueRules(),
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
    container,
    ...(siblings.length > 1 && { shared: true }),
    place: siblings.indexOf(manifest),
    of: siblings.length,
  };
}

/** The subcharts whose own guards step back. */
function coveredSubcharts({ operators }: Inventory): string[] {
  const paths = operators.flatMap(({ manifest }) => {
    const parts = subchartOf(manifest).match(/charts\/[^/]+/g) ?? [];
    return parts.map((_, index) => parts.slice(0, index + 1).join("/"));
  });
  return unique(paths).sort();
}
