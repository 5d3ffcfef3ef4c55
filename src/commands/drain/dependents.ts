import { groupBy, mapParallel } from "../../collections.ts";
import type { Assessment } from "../../drain/decide/assess.ts";
import { topOf } from "../../drain/remedies.ts";
import { HelmError } from "../../helm/run.ts";
import type { Client } from "../../kube/client.ts";
import type { Item } from "../../model/item.ts";
import { splitResource } from "../../model/kube-object.ts";
import { helmRelease, sameOwner } from "../../model/owner.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { fullNameOf } from "../../model/plan.ts";
import { recordedAs } from "../../model/record.ts";
import { readTarget, recordOf, type Target } from "./target.ts";

/** A release that is in the way of another's uninstall. */
export interface Dependent {
  target: Target;
  /** Those of its objects that block, themselves or by what they own. */
  items: Item[];
}

/**
 * Anyone can annotate an object, so a release counts only if its own record says that Helm deletes the object. `known`
 * are releases that have been read already.
 */
export async function findDependents(
  client: Client,
  assessment: Assessment,
  known: Target[] = [],
): Promise<Dependent[]> {
  const claimed = assessment.harms
    // Helm deletes an object that was taken over whether or not its new release is there.
    .filter(({ blocks, cause }) => blocks && cause.type !== "in-manifest")
    .map(({ item }) => topOf(assessment, item))
    .filter(({ deployedBy, keep }) => !keep && !sameOwner(deployedBy, assessment.snapshot.ours));
  const groups = groupBy(claimed, ({ deployedBy: owner }) =>
    owner?.deployer === "helm" ? fullNameOf(owner) : undefined,
  );
  const found = await mapParallel([...groups.values()], 4, async (ofOne): Promise<Dependent[]> => {
    const owner = ofOne[0]?.deployedBy;
    if (owner?.deployer !== "helm") return [];
    const target =
      known.find(({ release }) => sameOwner(helmRelease(release), owner)) ?? (await readableTarget(client, owner));
    if (!target || target.stored?.status === "uninstalled") return [];
    const record = recordOf(target);
    const items = ofOne.filter((item) => recordedAs(record, splitResource(item.resource).group, item) === "deleted");
    return items.length > 0 ? [{ target, items }] : [];
  });
  return found.flat();
}

/** A release that may not be read cannot be removed either. */
export function readableTarget(client: Client, { name, namespace }: ReleaseName): Promise<Target | undefined> {
  return readTarget(client, { name, namespace }).catch((error: unknown) =>
    error instanceof HelmError ? undefined : Promise.reject(error),
  );
}
