import { mapParallel, uniqueBy } from "../collections.ts";
import { tolerate } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { endpoint, pathOf } from "../kube/paths.ts";
import type { KubeObject } from "../model/kube-object.ts";
import type { ReleaseName } from "../model/plan.ts";
import { fullNameOf } from "../model/plan.ts";
import { type ReleaseState, readReleaseState } from "./releases.ts";

/** The resource in which Helm keeps its records. Nothing if they lie outside the cluster. */
export function recordResource(): "secrets" | "configmaps" | undefined {
  const driver = process.env.HELM_DRIVER || "secret";
  if (/^secrets?$/.test(driver)) return "secrets";
  return /^configmaps?$/.test(driver) ? "configmaps" : undefined;
}

/** What a record's labels tell. `namespace` is where it lies. */
export interface RecordLabels extends ReleaseName {
  status: string;
}

/**
 * Of the wanted records, those that lie outside their release's namespace, as Flux's can. `helm list` does not say where
 * a record lies. Who may not list the whole cluster's finds none.
 */
export async function displacedRecords(
  client: Client,
  wanted: (record: RecordLabels) => boolean,
): Promise<(ReleaseName & ReleaseState)[]> {
  const resource = recordResource();
  if (!resource) return [];
  const read = ({ metadata: { namespace = "", labels = {} } }: KubeObject): RecordLabels => ({
    name: labels.name ?? "",
    namespace,
    status: labels.status ?? "",
  });
  const options = { metadataOnly: true, once: true, query: { labelSelector: "owner=helm" } };
  const records = (await tolerate(client.list(pathOf(endpoint("v1", resource)), read, options), 403)) ?? [];
  const distinct = uniqueBy(records.filter(wanted), fullNameOf);
  const found = await mapParallel(distinct, 4, async ({ name, namespace }) => {
    const state = await readReleaseState({ name, namespace });
    return state?.targetNamespace && state.targetNamespace !== namespace ? [{ name, namespace, ...state }] : [];
  });
  return found.flat();
}
