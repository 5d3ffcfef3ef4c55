import { hasStatus } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { pathOf } from "../kube/paths.ts";
import { kindsOfVersion } from "../kube/served-kinds.ts";
import { helmRelease, ownerOf } from "../model/owner.ts";
import type { Plan, PlannedOperator } from "../model/plan.ts";
import { isOtherRelease, recordKey } from "../model/record.ts";
import { type Csv, csvs, isSubscribed, olmGroup, type Subscription, subscriptions } from "./resources.ts";

/** What OLM made of one Subscription. */
export interface Installation {
  planned: PlannedOperator;
  subscription?: Subscription;
  /** Two in the middle of an upgrade. */
  versions: Csv[];
}

export function packageLabel({ package: name, namespace }: PlannedOperator): string {
  return `${olmGroup}/${`${name}.${namespace}`.slice(0, 63).replace(/[-._]+$/, "")}`;
}

export async function findInstallations(
  client: Client,
  plan: Pick<Plan, "operators" | "release">,
): Promise<Installation[]> {
  const found: Installation[] = [];
  for (const planned of plan.operators.filter(isSubscribed)) {
    const all = await client.list(pathOf(subscriptions, planned.namespace), (object: Subscription) => object);
    const subscription = all.find(({ metadata }) => metadata.name === planned.name);
    // Its CSV is then the other release's too.
    if (
      subscription &&
      isOtherRelease(ownerOf(olmGroup, "Subscription", subscription.metadata), helmRelease(plan.release))
    )
      continue;
    const isOurs = ({ metadata: { name, labels = {} } }: Csv): boolean => {
      const claimant = all.find(({ status }) => status?.installedCSV === name || status?.currentCSV === name);
      // After a killed run the Subscription may be gone, and only OLM's label leads to the CSV.
      return claimant ? claimant === subscription : packageLabel(planned) in labels;
    };
    const versions = await client.list(pathOf(csvs, planned.namespace), (csv: Csv) => (isOurs(csv) ? [csv] : []), {
      query: { labelSelector: "!olm.copiedFrom" },
    });
    found.push({ planned, subscription, versions: versions.flat() });
  }
  return found;
}

export function kindsOf({ versions }: Installation): string[] {
  return versions.flatMap(({ spec }) => spec?.customresourcedefinitions?.owned?.map(({ name }) => name) ?? []);
}

/** The plan with each Subscription replaced by the Deployments of its CSV, and each kind tied to the CSV that owns it. */
export function withInstallations(plan: Plan, installations: Installation[]): Plan {
  const deployments = installations.flatMap(({ planned: { id, namespace }, versions }) =>
    versions.flatMap(({ metadata, spec }) => {
      const targets = metadata.annotations?.["olm.targetNamespaces"] ?? namespace;
      return (spec?.install?.spec?.deployments ?? []).map(({ name }) => ({
        id,
        kind: "Deployment",
        name,
        namespace,
        namespaces: targets ? targets.split(",") : undefined,
      }));
    }),
  );
  const kinds = plan.kinds.map((kind) => {
    const owners = installations.filter((installation) => kindsOf(installation).includes(kind.resource));
    return owners.length > 0 ? { ...kind, operators: owners.map(({ planned }) => planned.id) } : kind;
  });
  // What OLM made of the release's Subscriptions goes with the release.
  const made = [
    ...installations.flatMap(({ planned, versions }) =>
      versions.map(({ metadata: { name } }) =>
        recordKey(olmGroup, { kind: "ClusterServiceVersion", name, namespace: planned.namespace }),
      ),
    ),
    ...deployments.map((deployment) => recordKey("apps", deployment)),
  ];
  return {
    ...plan,
    record: { ...plan.record, deleted: [...plan.record.deleted, ...made] },
    kinds,
    operators: [...plan.operators.filter((operator) => !isSubscribed(operator)), ...deployments],
  };
}

/** None if OLM itself is gone. While its kinds are served, a 404 is a list that failed. */
export async function installationsIfAny(
  client: Client,
  plan: Pick<Plan, "operators" | "release">,
): Promise<Installation[]> {
  try {
    return await findInstallations(client, plan);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    const served = (await kindsOfVersion(client, csvs.apiVersion)).map(({ plural }) => plural);
    if ([subscriptions, csvs].every(({ plural }) => served.includes(plural))) throw error;
    return [];
  }
}
