import type { Client } from "../../kube/client.ts";
import { namespaces, pathOf, pods } from "../../kube/paths.ts";
import type { Condition, KubeObject, Workload } from "../../model/kube-object.ts";
import type { Manifest } from "../../model/manifest.ts";
import { selects } from "../../model/selector.ts";
import { placesToList } from "./reach.ts";

type Pod = KubeObject<object, { conditions?: Condition[] }>;

/**
 * The pods in terminating namespaces that none of `workloads` selects, each in the shape of a workload. The namespace
 * guard keeps an operator's pod after its workload has gone with the carriers of that kind.
 */
export async function survivingPods(client: Client, workloads: Manifest[], only?: string): Promise<Manifest[]> {
  const once = { once: true };
  const spaces = await client
    .list(pathOf(namespaces), ({ metadata }: KubeObject) => (metadata.deletionTimestamp ? [metadata.name] : []), once)
    .catch(() => [only ? [only] : []]);
  const terminating = new Set<string | undefined>(spaces.flat());
  const pick = (pod: Pod): Pod[] => (terminating.has(pod.metadata.namespace) ? [pod] : []);
  const found = await Promise.all(
    placesToList([...terminating]).map((place) => client.list(pathOf(pods, place), pick, once).catch(() => [])),
  );
  const hasWorkload = ({ metadata }: Pod): boolean =>
    (workloads as Workload[]).some(
      (workload) =>
        workload.metadata.namespace === metadata.namespace &&
        selects(workload.spec?.selector ?? {}, metadata.labels ?? {}),
    );
  return found
    .flat(2)
    .filter((pod) => !pod.metadata.deletionTimestamp && !hasWorkload(pod))
    .map(({ metadata, spec, status }) => ({
      apiVersion: "v1",
      kind: "Pod",
      metadata,
      spec: { ...spec, template: { metadata, spec }, selector: { matchLabels: metadata.labels } },
      status: { readyReplicas: status?.conditions?.filter((it) => it.type === "Ready" && it.status === "True").length },
    }));
}
