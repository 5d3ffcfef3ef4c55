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

/** After this many kinds of an API have stayed silent, and none has answered, the API is taken for dead. */
const mostSilentKinds = 3;

/** The objects of all these kinds that `wanted` picks, in one namespace or in the whole cluster. */
export async function scan(
  client: Client,
  kinds: ServedKind[],
  namespace: string | undefined,
  wanted: (listed: ListedObject) => boolean,
): Promise<{ found: ListedObject[]; readFailures: ReadFailure[] }> {
  const readFailures: ReadFailure[] = [];
  const answering = new Set<string>();
  const silences = new Map<string, unknown[]>();
  const lists = await mapParallel(
    kinds.filter(({ namespaced }) => namespaced || !namespace),
    8,
    async (kind) => {
      const pick = ({ metadata }: KubeObject): ListedObject[] =>
        [{ kind, object: { apiVersion: kind.apiVersion, kind: kind.kind, metadata } }].filter(wanted);
      const { apiVersion, resource } = kind;
      const silent = silences.get(apiVersion) ?? [];
      silences.set(apiVersion, silent);
      try {
        if (silent.length >= mostSilentKinds && !answering.has(apiVersion)) throw silent[0];
        const found = await client.list(pathOf(kind, namespace), pick, { metadataOnly: true, once: true });
        answering.add(apiVersion);
        return found;
      } catch (error) {
        if (hasStatus(error, 0)) silent.push(error);
        // A kind that went since discovery has no objects. While its CRD may be there, a 404 says nothing about them.
        const went = hasStatus(error, 404) && !(await crdExists(client, resource, true).catch(() => true));
        if (!went && !hasStatus(error, 405)) readFailures.push(readFailureOf({ type: "resource", resource }, error));
        return [];
      }
    },
  );
  return { found: lists.flat(2), readFailures };
}
