import { unique } from "../../collections.ts";
import { type AnalysisOptions, analyse, dataHeldBy } from "../../detect/analyse.ts";
import type { Inventory } from "../../detect/inventory.ts";
import { carriersOpenTo, mergeCarriers } from "../../detect/kinds/carriers.ts";
import { normalRule, type PolicyRule } from "../../detect/operators/rbac.ts";
import { plannedKinds } from "../../detect/planning.ts";
import { inheritChoices } from "../../guard/inherited-choices.ts";
import { hasStatus } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { csvs, pathOf, subscriptions, workloads } from "../../kube/paths.ts";
import { kindsOfVersion } from "../../kube/served-kinds.ts";
import { nameOf } from "../../model/kube-object.ts";
import { groupOf, isKind, listOf } from "../../model/manifest.ts";
import { type Plan, type PlannedKind, type PlannedOperator, type Policy, planVersion } from "../../model/plan.ts";
import { findInstallations, type Installation, kindsOf, withInstallations } from "../../olm/installation.ts";
import { isCustomResource, liveCrds, withServedKinds } from "./live-crds.ts";
import { policyOf } from "./policy.ts";
import { goingObjects, type Target, unmarkedObjects } from "./target.ts";

export interface Planned {
  plan: Plan;
  inventory: Inventory;
  installations: Installation[];
}

/** `wishes` are the flags that were given. A guarded release's own settings are the defaults for the others. */
export async function makePlan(cluster: Cluster, target: Target, wishes: Partial<Policy>): Promise<Planned> {
  const { client } = cluster;
  const releaseNamespace = target.release.namespace;
  const options: AnalysisOptions = { releaseNamespace, choices: inheritChoices({}, target.guards) };
  const first = analyse(target.manifests, options);
  const installations = await installationsIfAny(client, { release: target.release, operators: operatorsOf(first) });
  const excluded = options.choices?.kinds?.exclude;
  const add = unique([...(options.choices?.kinds?.add ?? []), ...installations.flatMap(kindsOf)]);
  const unshipped = [
    ...first.kinds.filter(({ role, crd }) => role === "managed" && !crd).map(({ resource }) => resource),
    ...installations.flatMap(kindsOf),
  ];
  const inventory =
    unshipped.length === 0
      ? first
      : analyse(target.manifests, {
          releaseNamespace,
          choices: { ...options.choices, kinds: { add, exclude: excluded } },
          live: await liveCrds(client, unique(unshipped)),
        });

  const kinds = [...plannedKinds(inventory), ...(await kindsOfOwnObjects(cluster, target, inventory))];
  const plan: Plan = {
    version: planVersion,
    release: await releaseOf(cluster, target, inventory),
    operators: operatorsOf(inventory),
    // Whoever applied plain manifests may or may not delete their CRDs next.
    kinds: kinds.map((kind) => (kind.crd === "goes" && !target.stored ? { ...kind, crd: "maybe" } : kind)),
    carriers: mergeCarriers([
      ...inventory.carriers,
      ...carriersOpenTo([...inventory.operators.flatMap(({ grants }) => grants), ...rulesOf(installations)], inventory),
    ]),
    unmarked: unmarkedObjects(target)
      .filter(isCustomResource)
      .map((manifest) => ({ ...nameOf(manifest), namespace: manifest.metadata.namespace ?? releaseNamespace })),
    exact: {
      namespaces: goingObjects(target)
        .filter((manifest) => isKind(manifest, "", "Namespace"))
        .map(({ metadata }) => metadata.name),
    },
    policy: policyOf(
      target,
      {
        ...inventory,
        holdsData: inventory.holdsData ?? dataHeldBy([{ name: "its CSV", grants: rulesOf(installations) }]),
      },
      wishes,
    ),
  };
  return { plan: withInstallations(plan, installations), inventory, installations };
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

/** None if OLM itself is gone. While its kinds are served, a 404 is a list that failed. */
async function installationsIfAny(client: Client, plan: Pick<Plan, "operators" | "release">): Promise<Installation[]> {
  try {
    return await findInstallations(client, plan);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    const served = (await kindsOfVersion(client, csvs.apiVersion)).map(({ plural }) => plural);
    if ([subscriptions, csvs].every(({ plural }) => served.includes(plural))) throw error;
    return [];
  }
}

function rulesOf(installations: Installation[]): Required<PolicyRule>[] {
  return installations
    .flatMap(({ versions }) => versions)
    .flatMap(({ spec }) => {
      const { permissions, clusterPermissions } = (spec?.install?.spec ?? {}) as Record<
        string,
        { rules?: PolicyRule[] }[]
      >;
      return [...listOf(permissions), ...listOf(clusterPermissions)].flatMap(({ rules }) =>
        listOf(rules).map(normalRule),
      );
    });
}

/** A chart of custom resources has no operator to outlive, but its objects still go in order. */
async function kindsOfOwnObjects(
  { client }: Cluster,
  { manifests }: Target,
  inventory: Inventory,
): Promise<PlannedKind[]> {
  if (inventory.operators.length > 0) return [];
  const planned = plannedKinds(inventory).map(({ resource }) => resource);
  const served = await withServedKinds(
    client,
    manifests.filter((manifest) => isCustomResource(manifest) && groupOf(manifest) !== "operators.coreos.com"),
  );
  const add = unique(served.map(({ kind }) => kind.resource)).filter((resource) => !planned.includes(resource));
  const ordered = analyse([], {
    releaseNamespace: inventory.releaseNamespace,
    choices: { kinds: { add } },
    live: await liveCrds(client, add),
  });
  return plannedKinds(ordered)
    .filter(({ resource }) => add.includes(resource))
    .map((kind) => ({ ...kind, role: "own" }));
}

/** Manifests that Helm installed belong to the release that marked their operator. */
async function releaseOf(
  { client }: Cluster,
  { stored, release }: Target,
  { operators }: Inventory,
): Promise<Plan["release"]> {
  const operator = operators.find(({ kind }) => kind !== "Subscription");
  if (stored || !operator) return release;
  const annotations =
    (await client.find(pathOf(workloads(operator.kind), operator.namespace, operator.name)))?.metadata.annotations ??
    {};
  const [name, namespace] = [annotations["meta.helm.sh/release-name"], annotations["meta.helm.sh/release-namespace"]];
  return name && namespace ? { name, namespace } : release;
}
