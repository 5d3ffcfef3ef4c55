import type { Leftover } from "../diagnose/leftovers.ts";
import { tolerate } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { installPlans, pathOf } from "../kube/paths.ts";
import type { ListedObject } from "../kube/scan.ts";
import { listOf } from "../model/manifest.ts";
import { keepOf } from "../model/owner.ts";
import type { InstallPlan } from "./installation.ts";
import { type Installation, packageLabel } from "./installation.ts";

/** What OLM since 0.27 removes with a CSV by itself, and older ones leave. */
export function goesWithCsv({ kind, ofCsv }: Leftover): boolean {
  return ofCsv === true && /^(Cluster)?Role(Binding)?$|WebhookConfiguration$/.test(kind.kind);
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

/** Only all three `olm.owner` labels prove that an object was made for a CSV. `living` are the CSVs that still exist. */
export function olmLeftoverOf(
  listed: ListedObject,
  installations: Installation[],
  bundle: string[],
  living: string[],
): Leftover | undefined {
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
      ofCsv: true,
      reason: `OLM made it for CSV ${owner}`,
      doubt: keepOf(metadata) && "it is marked to keep",
    };
  const inBundle = !metadata.namespace && bundle.includes(`${listed.kind.kind}/${metadata.name}`);
  return inBundle
    ? {
        ...listed,
        reason: "it came with the operator's bundle",
        doubt: "other installs of the operator may share it",
      }
    : undefined;
}
