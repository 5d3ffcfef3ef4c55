import { posix } from "node:path";
import { type ChartSource, readYaml } from "../../../chart/sources.ts";
import { groupBy, unique } from "../../../collections.ts";
import type { FoundOperator, Inventory } from "../../../detect/inventory.ts";
import { isWorkload } from "../../../detect/operators/candidates.ts";
import { identityOf } from "../../../detect/operators/rbac.ts";
import { kindsToDrain } from "../../../detect/planning.ts";
import { type Facts, type OperatorLocation, usualFirstWeight } from "../../../guard/facts.ts";
import { hookRules, hookSight } from "../../../guard/hook-rules.ts";
import { awaitedCarriers } from "../../../guard/namespace-guard/carrier-policy.ts";
import type { RenderedGuard } from "../../../guard/rendered-guard.ts";
import { format } from "../../../guard/seal.ts";
import { hookEvents, hookWeight, listOf, type Manifest, podSpecOf } from "../../../model/manifest.ts";
import { fileOf, subchartOf } from "../../../model/manifest-source.ts";
import { extensionResource } from "../../../olm/extensions/resources.ts";
import { isStandIn, removalResources } from "../../../olm/resources.ts";
import { followsOf } from "./follows.ts";
import { kindFactsOf } from "./kind-facts.ts";
import { folderOf, templateFilesOf } from "./template-files.ts";

const weightsUsed = 10;

/** All facts but those that come from values.yaml. */
export function factsOf(inventory: Inventory, all: ChartSource[], inner: RenderedGuard[]): Omit<Facts, "defaults"> {
  const { manifests, releaseNamespace, operators } = inventory;
  const sources = all.filter((source) => readYaml(source, "Chart.yaml").type !== "library");
  const kinds = kindsToDrain(inventory);
  const { carriers, related, unlisted } = hookSight(inventory);
  const identities = operators.flatMap(({ manifest }) => [
    manifest,
    ...identityOf(manifest, manifests, releaseNamespace),
  ]);
  const goingCrds = kinds.flatMap(({ crd }) => (crd?.goes && !crd.switchedOnBy ? [crd.manifest] : []));
  const required = filesOf([...identities, ...goingCrds]);
  const resources = [
    ...kinds.map(({ resource }) => resource),
    ...related,
    ...removalResources.deleted,
    extensionResource,
  ];
  const optional = templateFilesOf(sources, resources).filter((file) => !required.includes(file));
  const theirWeights = manifests.filter((manifest) => hookEvents(manifest).includes("pre-delete")).map(hookWeight);
  const firstWeight = Math.min(...theirWeights.map((weight) => weight - weightsUsed));
  const scopeOf = (path: string): string =>
    inner.find(({ manifest }) => subchartOf(manifest) === path)?.plan.policy.scope ?? "";
  const located = operators
    .filter(
      (operator) =>
        !isStandIn(operator) ||
        operators.find((other) => isStandIn(other) && other.manifest.source === operator.manifest.source) === operator,
    )
    .map((operator) => locate(operator, manifests));
  return {
    format,
    kinds: kindFactsOf(
      inventory,
      located.map(({ id }) => id),
    ),
    carriers: carriers.filter(({ guessed }) => !guessed),
    possibleCarriers: carriers.filter(({ guessed }) => guessed).map(({ resource }) => resource),
    rights: hookRules(inventory),
    unlisted,
    templates: { required: byFolder(required), optional: byFolder(optional) },
    operators: located,
    otherWorkloads: unique(
      manifests
        .filter((manifest) => isWorkload(manifest) && !operators.some((operator) => operator.manifest === manifest))
        .map((manifest) => `${fileOf(manifest)} ${listOf(podSpecOf(manifest).containers)[0]?.name}`),
    ).sort(),
    subcharts: Object.fromEntries(coveredSubcharts(inventory, inner).map((path) => [path, scopeOf(path)])),
    dormant: sources
      .map(folderOf)
      .filter((folder) => !manifests.some((manifest) => fileOf(manifest)?.startsWith(folder))),
    firstWeight: firstWeight < usualFirstWeight ? firstWeight : undefined,
    follows: followsOf(inventory, all),
    namespaceGuard: awaitedCarriers(inventory),
  };
}

function byFolder(files: string[]): Record<string, string[]> {
  const folders = [...groupBy(files.toSorted(), (file) => posix.dirname(file))];
  return Object.fromEntries(folders.map(([folder, inside]) => [folder, inside.map((file) => posix.basename(file))]));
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
    container,
    clusterWide: boundIn === undefined,
    ...(siblings.length > 1 && { shared: true, place: siblings.indexOf(manifest), of: siblings.length }),
  };
}

/** The subcharts whose own guards step back. */
function coveredSubcharts({ operators }: Inventory, inner: RenderedGuard[]): string[] {
  // The guard of a partial chart would take the other subcharts' objects for someone else's.
  const partial = inner.filter(({ plan }) => plan.kinds.some(({ external }) => external));
  const paths = [...operators, ...partial].flatMap(({ manifest }) => {
    const parts = subchartOf(manifest).match(/charts\/[^/]+/g) ?? [];
    return parts.map((_, index) => parts.slice(0, index + 1).join("/"));
  });
  return unique(paths).sort();
}
