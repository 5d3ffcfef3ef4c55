import { setTimeout as sleep } from "node:timers/promises";
import { mapParallel } from "../../collections.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { hasStatus } from "../../kube/api-error.ts";
import { exactYamlLine } from "../../kube/backup/exact-yaml.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Client } from "../../kube/client.ts";
import type { Cluster } from "../../kube/cluster.ts";
import { pathOf } from "../../kube/paths.ts";
import type { ReadFailure } from "../../kube/read-failure.ts";
import type { ListedObject } from "../../kube/scan.ts";
import { allKinds } from "../../kube/served-kinds.ts";
import { isBuiltInFinalizer } from "../../model/finalizer.ts";
import { type Item, toItem } from "../../model/item.ts";
import type { KubeObject } from "../../model/kube-object.ts";
import { looksBuiltIn } from "../doctor/causes/object-causes.ts";
import { type Namespace, scanCovered, withSpecFinalizers } from "../doctor/reach.ts";
import { doctorCommand, type RescueChoices } from "./next-commands.ts";
import { findRivals, type Rival, stillServed, timeLeftToSee } from "./running-operators.ts";

export interface Removal {
  finalizer: string;
  /** Absent means the whole cluster. */
  namespace?: string;
  choices: RescueChoices;
  objects: ListedObject[];
  /** The operators that run on, since the user says that they no longer know the finalizer. */
  rivals: Rival[];
  /** How many others have the finalizer, and keep it because they are not being deleted. */
  living: number;
  readFailures: ReadFailure[];
}

/**
 * The objects that are being deleted and have this finalizer. It refuses while an operator could serve one of them,
 * unless the finalizer is `retired`.
 */
export async function planRemoval(
  client: Client,
  finalizer: string,
  namespace: string | undefined,
  choices: RescueChoices = {},
): Promise<Removal> {
  if (isBuiltInFinalizer(finalizer)) throw servedByKubernetes(finalizer, namespace);
  const { kinds, readFailures } = await allKinds(client);
  const scanned = await scanCovered(
    client,
    kinds,
    namespace,
    ({ object }) => object.metadata.finalizers?.includes(finalizer) ?? false,
  );
  const objects = scanned.found.filter(({ object }) => object.metadata.deletionTimestamp);
  if (objects.some(({ kind }) => looksBuiltIn(finalizer, kind.resource)))
    throw servedByKubernetes(finalizer, namespace);
  const wanted = { finalizer, namespace, choices, objects };
  return {
    ...wanted,
    rivals: await toleratedRivals(client, wanted),
    living: scanned.found.length - objects.length,
    readFailures: [...readFailures, ...scanned.readFailures],
  };
}

function servedByKubernetes(finalizer: string, namespace: string | undefined): Failure {
  return new Failure(
    `Kubernetes itself serves ${finalizer}, and is waiting for something`,
    `See what with: ${doctorCommand(namespace)}`,
    exitCodes.refused,
  );
}

/** Finding nothing means nothing unless every kind was seen. */
export function requireConclusive({ finalizer, namespace, objects, readFailures }: Removal): void {
  if (objects.length > 0 || readFailures.length === 0) return;
  throw new Failure(
    `no object that is being deleted was found with the finalizer ${finalizer}, but some kinds could not be listed`,
    `Find out why with: ${doctorCommand(namespace)}`,
  );
}

/** Saves the objects, and takes that one finalizer off each. Returns how many it came off. */
export async function applyRemoval(
  { client, signal }: Cluster,
  removal: Removal,
  backup: Backup,
  onWait: (seconds: number) => void,
): Promise<number> {
  const { finalizer, objects } = removal;
  // The user may have taken their time to confirm.
  const rivals = await toleratedRivals(client, removal);
  const deletedAt = objects.reduce(
    (last, { object }) => Math.max(last, Date.parse(object.metadata.deletionTimestamp ?? "")),
    0,
  );
  const waitMs = rivals.length > 0 ? await timeLeftToSee(client, rivals, deletedAt) : 0;
  if (waitMs > 0) {
    onWait(Math.ceil(waitMs / 1000));
    await sleep(waitMs, undefined, { signal });
  }
  return takeFinalizerOff(client, objects, finalizer, backup);
}

/** Only off the very objects that were seen, each saved first. Returns how many it came off. */
export async function takeFinalizerOff(
  client: Client,
  objects: ListedObject[],
  finalizer: string,
  backup?: Backup,
): Promise<number> {
  const current = async ({ kind, object: { metadata } }: ListedObject): Promise<KubeObject | undefined> => {
    const live = await client.find(pathOf(kind, metadata.namespace, metadata.name));
    return live?.metadata.uid === metadata.uid ? live : undefined;
  };
  const whole = await mapParallel(objects, 8, current);
  const note = ({ metadata, status }: KubeObject): string => exactYamlLine({ finalizers: metadata.finalizers, status });
  backup?.add(
    whole.flatMap((object) => object ?? []),
    note,
  );
  const removed = await mapParallel(objects, 8, async (listed, place) => {
    for (let attempt = 0, live = whole[place]; ; attempt++, live = await current(listed)) {
      if (!live || !finalizersOf(listed, live).includes(finalizer)) return false;
      if (attempt > 0) backup?.add([live], note);
      try {
        await takeOff(client, listed, live, finalizer);
        return true;
      } catch (error) {
        // A failed test means that the list has changed since it was read.
        if (!hasStatus(error, 404, 409, 422) || error.refusedBy || attempt >= 4) throw error;
      }
    }
  });
  return removed.filter(Boolean).length;
}

function finalizersOf({ kind }: ListedObject, live: KubeObject): string[] {
  return (kind.resource === "namespaces" ? withSpecFinalizers(live as Namespace) : live).metadata.finalizers ?? [];
}

/** Either write fails if the object is no longer as it was read. */
async function takeOff(client: Client, { kind }: ListedObject, live: KubeObject, finalizer: string): Promise<void> {
  const { uid, name, namespace, finalizers = [] } = live.metadata;
  const path = pathOf(kind, namespace, name);
  const inSpec = kind.resource === "namespaces" ? ((live as Namespace).spec?.finalizers ?? []) : [];
  if (inSpec.includes(finalizer)) {
    // Only this subresource writes a Namespace's spec. The namespace controller's own finalizer stays.
    const spec = { finalizers: inSpec.filter((other) => other !== finalizer) };
    await client.request("PUT", `${path}/finalize`, { body: { ...live, spec } });
  }
  if (!finalizers.includes(finalizer)) return;
  const place = `/metadata/finalizers/${finalizers.indexOf(finalizer)}`;
  const body = [
    { op: "test", path: "/metadata/uid", value: uid },
    { op: "test", path: place, value: finalizer },
    { op: "remove", path: place },
  ];
  await client.request("PATCH", path, { body, contentType: "application/json-patch+json" });
}

async function toleratedRivals(
  client: Client,
  { finalizer, namespace, choices, objects }: Pick<Removal, "finalizer" | "namespace" | "choices" | "objects">,
): Promise<Rival[]> {
  const items: Item[] = objects.map(({ kind, object }) => toItem(kind, object));
  const rivals = await findRivals(client, finalizer, items);
  if (rivals[0] && !choices.retired) throw stillServed(rivals[0], { finalizer, items, namespace }, choices);
  return rivals;
}
