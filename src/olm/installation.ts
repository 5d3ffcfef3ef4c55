import { tolerate } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { csvs, installPlans, pathOf, subscriptions } from "../kube/paths.ts";
import { remove, untilNone } from "../kube/removal.ts";
import type { KubeObject } from "../model/kube-object.ts";
import { fateOf, markOf, releaseMark } from "../model/owner.ts";
import type { Plan, PlannedOperator } from "../model/plan.ts";

export type Subscription = KubeObject<
  { name?: string },
  { installedCSV?: string; currentCSV?: string; installPlanRef?: { name: string } }
>;
export type Csv = KubeObject<{
  customresourcedefinitions?: { owned?: { name: string }[] };
  install?: { spec?: { deployments?: { name: string }[] } };
}>;

export type InstallPlan = KubeObject<
  { clusterServiceVersionNames?: string[] },
  { phase?: string; plan?: { resolving?: string; resource?: { kind?: string; name?: string } }[] }
>;

/** What OLM made of one Subscription. */
export interface Installation {
  planned: PlannedOperator;
  subscription?: Subscription;
  /** Two in the middle of an upgrade. */
  versions: Csv[];
}

export function packageLabel({ package: name, namespace }: PlannedOperator): string {
  return `operators.coreos.com/${`${name}.${namespace}`.slice(0, 63).replace(/[-._]+$/, "")}`;
}

export async function findInstallations(
  client: Client,
  plan: Pick<Plan, "operators" | "release">,
): Promise<Installation[]> {
  const found: Installation[] = [];
  for (const planned of plan.operators.filter(({ kind }) => kind === "Subscription")) {
    const all = await client.list(pathOf(subscriptions, planned.namespace), (object: Subscription) => object);
    const subscription = all.find(({ metadata }) => metadata.name === planned.name);
    const mark = subscription && markOf("operators.coreos.com", "Subscription", subscription.metadata);
    if (
      subscription &&
      mark?.startsWith("Helm") &&
      fateOf(mark, releaseMark(plan.release), subscription.metadata) === "stays"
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
export function withInstallations<P extends Plan>(plan: P, installations: Installation[]): P {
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
  return {
    ...plan,
    kinds,
    operators: [...plan.operators.filter(({ kind }) => kind !== "Subscription"), ...deployments],
  };
}

/** OLM applies a plan over and over until it is done, and one that other Subscriptions share outlives ours. */
async function stillInstalling(client: Client, { planned, versions }: Installation): Promise<string[]> {
  const describe = ({ metadata, spec, status }: InstallPlan): string[] =>
    status?.phase === "Installing" &&
    versions.some((csv) => spec?.clusterServiceVersionNames?.includes(csv.metadata.name))
      ? [`InstallPlan ${metadata.name} is still installing, and would bring the CSV back`]
      : [];
  return (await tolerate(client.list(pathOf(installPlans, planned.namespace), describe), 403))?.flat() ?? [];
}

/** The Subscription goes first, or OLM would bring the CSV back. Returns what is in the way at the deadline. */
export async function removeInstallations(
  client: Client,
  installations: Installation[],
  deadline: number,
): Promise<string[]> {
  const paths: string[] = [];
  for (const installation of installations) {
    const { planned, subscription, versions } = installation;
    const busy = await untilNone(() => stillInstalling(client, installation), deadline);
    if (busy.length > 0) return busy;
    if (subscription)
      await remove(client, pathOf(subscriptions, planned.namespace, planned.name), subscription.metadata.uid);
    for (const { metadata } of versions) {
      paths.push(pathOf(csvs, planned.namespace, metadata.name));
      await remove(client, paths.at(-1) as string, metadata.uid);
    }
  }
  return untilNone(
    async () =>
      (await Promise.all(paths.map((path) => client.find(path)))).flatMap((csv) =>
        csv ? `ClusterServiceVersion ${csv.metadata.name} is still there; OLM has not run its finalizer` : [],
      ),
    deadline,
  );
}
