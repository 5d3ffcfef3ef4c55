import { mapParallel } from "../../collections.ts";
import type { Leftover } from "../../diagnose/leftovers.ts";
import type { Backup } from "../../kube/backup.ts";
import type { Client } from "../../kube/client.ts";
import type { ServedKind } from "../../kube/discovery.ts";
import { pathOf } from "../../kube/paths.ts";
import { remove } from "../../kube/removal.ts";
import type { KubeObject } from "../../model/kube-object.ts";

/** Saves and deletes these leftovers, and marks them as pruned. */
export async function prune(client: Client, leftovers: Leftover[], backup: Backup | undefined): Promise<void> {
  const pathTo = (kind: ServedKind, { metadata }: KubeObject): string =>
    pathOf(kind, metadata.namespace, metadata.name);
  backup?.add(
    (await mapParallel(leftovers, 8, ({ kind, object }) => client.find(pathTo(kind, object)))).flatMap(
      (object) => object ?? [],
    ),
  );
  for (const leftover of leftovers) {
    await remove(client, pathTo(leftover.kind, leftover.object), leftover.object.metadata.uid);
    leftover.pruned = true;
  }
}
