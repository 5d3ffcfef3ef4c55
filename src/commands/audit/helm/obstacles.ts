import { uniqueBy } from "../../../collections.ts";
import type { Client } from "../../../kube/client.ts";
import { namespaceOf, withServedKinds } from "../../../kube/served-kinds.ts";
import type { Item } from "../../../model/item.ts";
import { nameOf } from "../../../model/kube-object.ts";
import { goingObjects, type Target } from "../../drain/target.ts";
import { isDeleteHook } from "../../lint/rules/admission/delete-hook-objects.ts";
import { type Finding, joined, type Remarks } from "../prediction.ts";
import { webhooksInTheWay } from "./webhooks.ts";

/** What keeps Helm itself from deleting the release's objects. `drained` are gone by then. */
export async function helmObstacles(client: Client, target: Target, drained: Item[]): Promise<Remarks> {
  const going = goingObjects(target);
  const served = await withServedKinds(client, going);
  const known = new Set(
    served.flatMap(({ manifest, kind }) => (kind.apiVersion === manifest.apiVersion ? manifest : [])),
  );
  const unserved = uniqueBy(
    going.filter((manifest) => !known.has(manifest)),
    ({ apiVersion, kind }) => `${apiVersion} ${kind}`,
  ).map((manifest): Finding => ({ type: "not-served", object: nameOf(manifest), apiVersion: manifest.apiVersion }));

  const storedIn = target.name.type === "release" ? target.name.storedIn : undefined;
  const hooks = storedIn ? await withServedKinds(client, target.manifests.filter(isDeleteHook)) : [];
  const unplaced = [...served, ...hooks].find(({ kind, manifest }) => kind.namespaced && !manifest.metadata.namespace);
  const displaced: Finding[] =
    storedIn && unplaced ? [{ type: "record-elsewhere", object: nameOf(unplaced.manifest), storedIn }] : [];

  const gone = new Set(drained.map(({ resource, namespace, name }) => `${resource} ${namespace} ${name}`));
  const deletes = served
    .map(({ manifest, kind }) => ({
      manifest,
      resource: kind.resource,
      namespace: namespaceOf(kind, manifest, target.release.namespace),
    }))
    .filter(({ resource, namespace, manifest }) => !gone.has(`${resource} ${namespace} ${manifest.metadata.name}`));
  return joined({ findings: [...unserved, ...displaced] }, await webhooksInTheWay(client, deletes));
}
