import { tolerate } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { pathOf } from "../kube/paths.ts";
import { remove, untilNone } from "../kube/removal.ts";
import type { Installation } from "./installation.ts";
import { csvs, type InstallPlan, installPlans, subscriptions } from "./resources.ts";

/** What keeps a subscribed operator from going. */
export interface Obstacle {
  type: "install-plan-running" | "csv-terminating";
  name: string;
}

/** The Subscription goes first, or OLM would bring the CSV back. Returns what is in the way at the deadline. */
export async function removeInstallations(
  client: Client,
  installations: Installation[],
  deadline: number,
): Promise<Obstacle[]> {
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
      (await Promise.all(paths.map((path) => client.find(path)))).flatMap((csv): Obstacle[] =>
        csv ? [{ type: "csv-terminating", name: csv.metadata.name }] : [],
      ),
    deadline,
  );
}

/** OLM applies a plan over and over until it is done, and one that other Subscriptions share outlives ours. */
async function stillInstalling(client: Client, { planned, versions }: Installation): Promise<Obstacle[]> {
  const read = ({ metadata, spec, status }: InstallPlan): Obstacle[] =>
    status?.phase === "Installing" &&
    versions.some((csv) => spec?.clusterServiceVersionNames?.includes(csv.metadata.name))
      ? [{ type: "install-plan-running", name: metadata.name }]
      : [];
  return (await tolerate(client.list(pathOf(installPlans, planned.namespace), read), 403))?.flat() ?? [];
}
