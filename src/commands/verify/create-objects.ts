import { Failure } from "../../failure.ts";
import { ApiError } from "../../kube/api-error.ts";
import { pathOf } from "../../kube/paths.ts";
import { untilNone } from "../../kube/removal.ts";
import { namespaceOf, withServedKinds } from "../../kube/served-kinds.ts";
import type { Manifest } from "../../model/manifest.ts";
import type { Trial } from "./trial.ts";

/**
 * Creates them in any order that works: a kind may not be served yet, and a webhook may be starting or want another
 * object first. It never changes an object that exists.
 */
export async function createAll(
  { client, signal, plan, timeoutMs, settleMs }: Trial,
  objects: Manifest[],
): Promise<void> {
  const refusals = new Map<Manifest, ApiError>();
  let pending = objects;
  let progressAt = Date.now();
  const failure = (object: Manifest): Failure =>
    new Failure(
      `cannot create ${object.kind} ${object.metadata.name} of ${object.source}: ${refusals.get(object)?.detail ?? `the cluster does not serve that kind in ${object.apiVersion}`}`,
      "Correct it, or pass the values that it needs. Its CRD has to be the chart's, or among the samples.",
    );
  const round = async (): Promise<Manifest[]> => {
    for (const { manifest, kind } of await withServedKinds(client, pending)) {
      const { source: _, list: __, inCrdsFolder: ___, ...object } = manifest;
      const namespace = namespaceOf(kind, manifest, plan.release.namespace);
      const body = { ...object, metadata: { ...object.metadata, namespace } };
      try {
        await client.request("POST", `${pathOf(kind, namespace)}?fieldValidation=Strict`, { body, once: true });
        pending = pending.filter((other) => other !== manifest);
        progressAt = Date.now();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        refusals.set(manifest, error);
      }
    }
    const mayPass = (object: Manifest): boolean => (refusals.get(object)?.status ?? 0) >= 500;
    const [first] = pending;
    if (first && !pending.some(mayPass) && Date.now() > progressAt + 3 * settleMs) throw failure(first);
    return pending;
  };
  const [left] = await untilNone(round, Date.now() + timeoutMs, signal);
  if (left) throw failure(left);
}
