import { uniqueBy } from "../../collections.ts";
import type { Assessment } from "../../drain/decide/assess.ts";
import type { Snapshot } from "../../drain/decide/snapshot.ts";
import { Failure } from "../../failure.ts";
import { hasStatus, tolerate } from "../../kube/api-error.ts";
import type { Client } from "../../kube/client.ts";
import { pathOf, workloads } from "../../kube/paths.ts";
import { leavingAnnotation, type Operator, orphansAnnotation } from "../../model/operator.ts";
import type { Scope } from "../../model/plan.ts";

/** Tells a second install that nothing can be left to these operators. It lapses, since a run can be killed. */
export function announceLeaving(client: Client, snapshot: Snapshot, seconds: number): Promise<void> {
  return setLeaving(client, snapshot, new Date(Date.now() + client.clockOffsetMs + 2 * seconds * 1000).toISOString());
}

export function withdrawLeaving(client: Client, snapshot: Snapshot): Promise<void> {
  // What ended the drain is the fault to report.
  return setLeaving(client, snapshot, null).catch(() => {});
}

async function setLeaving(client: Client, { operators }: Snapshot, until: string | null): Promise<void> {
  // Without the right to patch it, the search for leftovers still finds what was stranded.
  for (const operator of uniqueBy(operators, ({ uid }) => uid))
    await tolerate(annotate(client, operator, leavingAnnotation, until), 403, 404, 409, 422);
}

/** An orphan looks hand-made once its owner is gone, and a second run would delete it by the scope. */
export async function noteOrphans(client: Client, { judgements, snapshot }: Assessment, scope: Scope): Promise<void> {
  const uids = judgements.flatMap(({ item, reason }) =>
    reason.type === "orphaned" && !item.bystander ? item.uid : [],
  );
  for (const operator of uniqueBy(snapshot.operators, ({ uid }) => uid)) {
    if (uids.every((uid) => operator.orphans?.has(uid))) continue;
    try {
      await annotate(client, operator, orphansAnnotation, uids.join(","));
    } catch (error) {
      if (!hasStatus(error, 403, 422)) throw error;
      if (scope === "release") continue;
      throw new Failure(
        `cannot annotate the operator with the objects that --cascade=orphan keeps, so a second run could delete them: ${error.message}`,
        "Run it again with --scope release, which needs no such annotation.",
      );
    }
  }
}

function annotate(client: Client, operator: Operator, key: string, value: string | null): Promise<unknown> {
  const { kind, namespace, name, uid } = operator;
  return client.request("PATCH", pathOf(workloads(kind), namespace, name), {
    body: { metadata: { uid, annotations: { [key]: value } } },
    contentType: "application/merge-patch+json",
  });
}
