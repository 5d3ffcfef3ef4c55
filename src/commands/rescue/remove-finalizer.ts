import { mapParallel, uniqueBy } from "../../collections.ts";
import { isBuiltInGroup } from "../../detect/kinds/api-groups.ts";
import { stopCommand } from "../../diagnose/kubectl.ts";
import { describeReadFailures } from "../../diagnose/messages.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { hasStatus } from "../../kube/api-error.ts";
import { exactYamlLine } from "../../kube/backup/exact-yaml.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Client } from "../../kube/client.ts";
import { pathOf } from "../../kube/paths.ts";
import type { ReadFailure } from "../../kube/read-failure.ts";
import { type ListedObject, scan } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { isBuiltInFinalizer } from "../../model/finalizer.ts";
import { displayName, type KubeObject, nameOf, splitResource } from "../../model/kube-object.ts";
import { OperatorSearch } from "../doctor/operator-search.ts";

export interface Removal {
  finalizer: string;
  objects: ListedObject[];
  /** How many others have the finalizer, and keep it because they are not being deleted. */
  living: number;
  readFailures: ReadFailure[];
}

/** The objects that are being deleted and have this finalizer. It refuses while an operator could serve one of them. */
export async function planRemoval(client: Client, finalizer: string, namespace: string | undefined): Promise<Removal> {
  if (isBuiltInFinalizer(finalizer)) throw servedByKubernetes(finalizer);
  const { kinds, readFailures } = await allKinds(client);
  const scanned = await scan(
    client,
    kinds,
    namespace,
    ({ object }) => object.metadata.finalizers?.includes(finalizer) ?? false,
  );
  const objects = scanned.found.filter(({ object }) => object.metadata.deletionTimestamp);
  if (objects.some((listed) => looksBuiltIn(finalizer, listed))) throw servedByKubernetes(finalizer);
  await requireUnserved(client, finalizer, objects);
  return {
    finalizer,
    objects,
    living: scanned.found.length - objects.length,
    readFailures: [...readFailures, ...scanned.readFailures],
  };
}

/** A later Kubernetes may have more finalizers than we know: under one of its own names, on one of its own kinds. */
function looksBuiltIn(finalizer: string, { kind }: ListedObject): boolean {
  const ownNames =
    /^((batch|service|resource)\.)?kubernetes\.io\/|^([\w-]+\.)?apiextensions\.k8s\.io(\/|$)|^(networking|scheduling|storage|resource)\.k8s\.io\//;
  return ownNames.test(finalizer) && isBuiltInGroup(splitResource(kind.resource).group);
}

function servedByKubernetes(finalizer: string): Failure {
  return new Failure(
    `Kubernetes itself serves ${finalizer}, and is waiting for something`,
    "See what with: helm finalizer-guard doctor -A",
    exitCodes.refused,
  );
}

/** Finding nothing means nothing unless every kind was seen. */
export function requireConclusive({ finalizer, objects, readFailures }: Removal): void {
  if (objects.length > 0 || readFailures.length === 0) return;
  throw new Failure(
    `nothing that could be seen is being deleted with the finalizer ${finalizer}, but not all could be seen`,
    "Find out why with: helm finalizer-guard doctor -A",
  );
}

/** Saves the objects, and takes that one finalizer off each. Returns how many it came off. */
export async function applyRemoval(client: Client, { finalizer, objects }: Removal, backup: Backup): Promise<number> {
  // The user may have taken their time to confirm.
  await requireUnserved(client, finalizer, objects);
  const current = async ({ kind, object: { metadata } }: ListedObject): Promise<KubeObject | undefined> => {
    const live = await client.find(pathOf(kind, metadata.namespace, metadata.name));
    return live?.metadata.uid === metadata.uid ? live : undefined;
  };
  const whole = await mapParallel(objects, 8, current);
  const note = ({ metadata, status }: KubeObject): string => exactYamlLine({ finalizers: metadata.finalizers, status });
  backup.add(
    whole.flatMap((object) => object ?? []),
    note,
  );
  const removed = await mapParallel(objects, 8, async (listed, place) => {
    for (let attempt = 0, live = whole[place]; ; attempt++, live = await current(listed)) {
      const index = live?.metadata.finalizers?.indexOf(finalizer) ?? -1;
      if (!live || index < 0) return false;
      if (attempt > 0) backup.add([live], note);
      const { uid, name, namespace } = live.metadata;
      const path = `/metadata/finalizers/${index}`;
      const body = [
        { op: "test", path: "/metadata/uid", value: uid },
        { op: "test", path, value: finalizer },
        { op: "remove", path },
      ];
      try {
        await client.request("PATCH", pathOf(listed.kind, namespace, name), {
          body,
          contentType: "application/json-patch+json",
        });
        return true;
      } catch (error) {
        // A failed test means that the list has changed since it was read.
        if (!hasStatus(error, 404, 409, 422) || error.refusedBy || attempt >= 4) throw error;
      }
    }
  });
  return removed.filter(Boolean).length;
}

async function requireUnserved(client: Client, finalizer: string, objects: ListedObject[]): Promise<void> {
  if (objects.length === 0) return;
  const search = await OperatorSearch.read(client, undefined);
  if (search.readFailures.length > 0) {
    throw new Failure(
      `cannot tell whether an operator serves ${finalizer}: ${describeReadFailures(search.readFailures).join("; ")}`,
      "Use an identity that may list workloads and RBAC in the whole cluster.",
      exitCodes.refused,
    );
  }
  for (const { kind, object } of uniqueBy(objects, (one) => `${one.kind.resource} ${one.object.metadata.namespace}`)) {
    const serving = (
      await search.serving({ resource: kind.resource, namespace: object.metadata.namespace, finalizer })
    ).find(({ running }) => running);
    if (!serving) continue;
    const { operator } = serving;
    throw new Failure(
      `${displayName(operator)} is running, and could finalize ${displayName(nameOf(object))}`,
      `See why it does not with helm finalizer-guard doctor. If it never can, stop it first: ${stopCommand(operator)}`,
      exitCodes.refused,
    );
  }
}
