import { unique } from "../collections.ts";
import type { Leftover, LeftoverReason } from "../diagnose/leftovers.ts";
import { tolerate } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { pathOf } from "../kube/paths.ts";
import type { ListedObject } from "../kube/scan.ts";
import type { KubeObject } from "../model/kube-object.ts";
import { listOf } from "../model/manifest.ts";
import { keepPolicyOf } from "../model/owner.ts";
import { type Installation, packageLabel } from "./installation.ts";
import { csvs, type InstallPlan, installPlans } from "./resources.ts";

export type OlmReason = { type: "made-for-csv"; csv: string } | { type: "in-bundle" };

/** What OLM since 0.27 removes with a CSV by itself, and older ones leave. */
export function goesWithCsv({ kind, reason }: Leftover<LeftoverReason | OlmReason>): boolean {
  return reason.type === "made-for-csv" && /^(Cluster)?Role(Binding)?$|WebhookConfiguration$/.test(kind.kind);
}

/** The bundle's objects, as `Kind/name`. The InstallPlan is their only list, and goes with the Subscription. */
export async function bundleOf(client: Client, { planned, subscription, versions }: Installation): Promise<string[]> {
  const name = subscription?.status?.installPlanRef?.name;
  const path = pathOf(installPlans, planned.namespace, name);
  const plan = name ? await tolerate(client.find<InstallPlan>(path), 403) : undefined;
  // One InstallPlan can serve several Subscriptions.
  const steps = listOf(plan?.status?.plan).filter(({ resolving }) =>
    versions.some(({ metadata }) => metadata.name === resolving),
  );
  return steps
    .map(({ resource }) => `${resource?.kind}/${resource?.name}`)
    .filter((step) => !/^(CustomResourceDefinition|ClusterServiceVersion|Subscription)\//.test(step));
}

/** The CSVs that exist in the namespaces of these installations, each as `namespace/name`. */
export async function livingCsvs(client: Client, installations: Installation[]): Promise<string[]> {
  const lists = unique(installations.map(({ planned }) => planned.namespace)).map((namespace) =>
    client.list(pathOf(csvs, namespace), ({ metadata }: KubeObject) => `${namespace}/${metadata.name}`, {
      metadataOnly: true,
    }),
  );
  return (await Promise.all(lists)).flat();
}

/** Only all three `olm.owner` labels prove that an object was made for a CSV. `living` are the CSVs that still exist. */
export function olmLeftoverOf(
  listed: ListedObject,
  installations: Installation[],
  bundle: string[],
  living: string[],
): Leftover<OlmReason> | undefined {
  const { metadata } = listed.object;
  const labels = metadata.labels ?? {};
  const owner = labels["olm.owner"] ?? "";
  const madeFor = ({ planned, versions }: Installation): boolean =>
    labels["olm.owner.kind"] === "ClusterServiceVersion" &&
    labels["olm.owner.namespace"] === planned.namespace &&
    !living.includes(`${planned.namespace}/${owner}`) &&
    (versions.some((csv) => csv.metadata.name === owner) || packageLabel(planned) in labels);
  // What has an owner reference is the garbage collector's.
  if (metadata.ownerReferences?.length || metadata.deletionTimestamp) return undefined;
  if (installations.some(madeFor))
    return {
      ...listed,
      reason: { type: "made-for-csv", csv: owner },
      doubt: keepPolicyOf(metadata) && { type: "kept" },
    };
  const inBundle = !metadata.namespace && bundle.includes(`${listed.kind.kind}/${metadata.name}`);
  return inBundle
    ? {
        ...listed,
        reason: { type: "in-bundle" },
        doubt: { type: "shared-between-installs" },
      }
    : undefined;
}
