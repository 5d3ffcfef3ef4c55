import { mapParallel, uniqueBy } from "../../collections.ts";
import { listReleases } from "../../helm/releases.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { closedState } from "../../kube/namespace-state.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { fullNameOf } from "../../model/plan.ts";
import { deletedNamespaces } from "../../model/record.ts";
import { noSuchRelease, readTarget, recordOf, subscriptionTarget, type Target } from "../drain/target.ts";
import { ownedReleases } from "./namespace/owned-releases.ts";
import type { UninstallReporter } from "./reporter.ts";

export interface Wanted {
  releases: ReleaseName[];
  /** In place of releases. */
  subscription?: ReleaseName;
  /** A namespace whose releases are all wanted. */
  allIn?: string;
  ignoreNotFound?: boolean;
  /** The namespace to delete last. */
  deleteNamespace?: string;
}

/** All are read first, so that a misspelt name stops the run before anything is deleted. */
export async function findTargets(
  { client, context }: Cluster,
  { releases, subscription, allIn, ignoreNotFound, deleteNamespace }: Wanted,
  reporter: Pick<UninstallReporter, "progress">,
): Promise<Target[]> {
  if (subscription) return [await subscriptionTarget(client, subscription.name, subscription.namespace)];
  const listed: ReleaseName[] = [];
  if (allIn) {
    const owned = await ownedReleases(client, allIn);
    // One that is `uninstalled` may be what a killed run left.
    for (const { name } of await listReleases(allIn, { uninstalled: true })) {
      const [owner] = owned.get(name) ?? [];
      if (owner) reporter.progress({ type: "release-owned", release: { name, namespace: allIn }, owner });
      else listed.push({ name, namespace: allIn });
    }
  }
  const wanted = uniqueBy([...releases, ...listed], fullNameOf);
  const read = await mapParallel(wanted, 4, (release) => readTarget(client, release));
  // Under Flux a release has two names: by its own namespace, and by its record's.
  const targets = uniqueBy(
    read.flatMap((target) => target ?? []),
    ({ release }) => fullNameOf(release),
  );
  for (const release of wanted.filter((_, index) => !read[index])) {
    const { namespace } = release;
    const excused =
      ignoreNotFound ||
      wentEarlier(release, targets) ||
      (namespace === deleteNamespace && (await closedState(client, namespace)) === "terminating");
    if (!excused) throw noSuchRelease(release, context);
    reporter.progress({ type: "release-absent", release });
  }
  return targets;
}

/** A killed run may have removed its record: among the last steps, or with a namespace that another release held. */
function wentEarlier({ namespace }: ReleaseName, found: Target[]): boolean {
  const hasStatus = ({ stored }: Target, ...statuses: string[]): boolean => statuses.includes(stored?.status ?? "");
  return (
    (found.length > 0 && found.every((target) => hasStatus(target, "uninstalled"))) ||
    found.some(
      (target) =>
        hasStatus(target, "uninstalling", "uninstalled") && deletedNamespaces(recordOf(target)).includes(namespace),
    )
  );
}
