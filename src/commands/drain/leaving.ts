import { uniqueBy } from "../../collections.ts";
import type { Snapshot } from "../../drain/decide/snapshot.ts";
import { tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { pathOf, workloads } from "../../kube/paths.ts";
import { leavingAnnotation } from "../../model/operator.ts";

/** Tells a second install that nothing can be left to these operators. It lapses, since a run can be killed. */
export function announceLeaving(client: Client, snapshot: Snapshot, seconds: number): Promise<void> {
  return annotate(client, snapshot, new Date(Date.now() + client.clockOffsetMs + 2 * seconds * 1000).toISOString());
}

export function withdrawLeaving(client: Client, snapshot: Snapshot): Promise<void> {
  // What ended the drain is the fault to report.
  return annotate(client, snapshot, null).catch(() => {});
}

async function annotate(client: Client, { operators }: Snapshot, until: string | null): Promise<void> {
  for (const { kind, namespace, name, uid } of uniqueBy(operators, ({ uid }) => uid)) {
    const body = { metadata: { uid, annotations: { [leavingAnnotation]: until } } };
    const path = pathOf(workloads(kind), namespace, name);
    // Without the right to patch it, the search for leftovers still finds what was stranded.
    await tolerate(
      client.request("PATCH", path, { body, contentType: "application/merge-patch+json" }),
      403,
      404,
      409,
      422,
    );
  }
}
