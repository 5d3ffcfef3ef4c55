import { mapParallel } from "../collections.ts";
import type { KubeObject } from "../model/kube-object.ts";
import { hasStatus } from "./api-error.ts";
import type { Client } from "./client.ts";
import type { ServedKind } from "./discovery.ts";
import { crdExists } from "./discovery.ts";
import { pathOf } from "./paths.ts";
import { type ReadFailure, readFailureOf } from "./read-failure.ts";

export interface ListedObject {
  kind: ServedKind;
  /** Its metadata alone. */
  object: KubeObject;
}

/** The objects of all these kinds that `wanted` picks, in one namespace or in the whole cluster. */
export async function scan(
  client: Client,
  kinds: ServedKind[],
  namespace: string | undefined,
  wanted: (listed: ListedObject) => boolean,
): Promise<{ found: ListedObject[]; readFailures: ReadFailure[] }> {
  const readFailures: ReadFailure[] = [];
  const lists = await mapParallel(
    kinds.filter(({ namespaced }) => namespaced || !namespace),
    8,
    async (kind) => {
      const pick = ({ metadata }: KubeObject): ListedObject[] =>
        [{ kind, object: { apiVersion: kind.apiVersion, kind: kind.kind, metadata } }].filter(wanted);
      try {
        return await client.list(pathOf(kind, namespace), pick, { metadataOnly: true, once: true });
      } catch (error) {
        // A kind that went since discovery has no objects. While its CRD may be there, a 404 says nothing about them.
        const went = hasStatus(error, 404) && !(await crdExists(client, kind.resource, true).catch(() => true));
        if (!went && !hasStatus(error, 405))
          readFailures.push(readFailureOf({ type: "resource", resource: kind.resource }, error));
        return [];
      }
    },
  );
  return { found: lists.flat(2), readFailures };
}
