import { existsSync, readFileSync } from "node:fs";
import { hasStatus, tolerate } from "../kube/api-error.ts";
import type { Client } from "../kube/client.ts";
import { configMaps, jobs, pathOf } from "../kube/paths.ts";
import type { KubeObject } from "../model/kube-object.ts";
import { type HookPlan, hookNamespace, type Rights } from "../model/plan.ts";
import { isExtension } from "../olm/extensions/resources.ts";
import { pathOfOperator } from "../olm/resources.ts";
import type { Pod } from "./pod.ts";
import type { StartMarker } from "./release-start.ts";
import { findWitnesses, readBorrowedRights } from "./rights/borrowed-rights.ts";

type StandDown = Pick<KubeObject, "metadata"> & { data?: { expires?: string } };

/** What the hook finds when it starts. */
export interface Situation {
  job?: KubeObject;
  standDown?: StandDown;
  marker?: StartMarker;
  /** The plan's operator workloads that exist. */
  operators: KubeObject[];
  /** What a borrowed account may not get: `Job`, `ConfigMap`, or an operator's kind. For any account, `ClusterExtension`. */
  unread: string[];
  /** The release's own custom resources, which then have to tell who deployed it. In a chart without an operator, the marker. */
  witnesses: KubeObject[];
  /** Those of a borrowed account. */
  rights?: Rights;
}

export async function readSituation(client: Client, plan: HookPlan, pod: Pod): Promise<Situation> {
  const { hook } = plan;
  const namespace = hookNamespace(plan);
  const unread: string[] = [];
  const find = (kind: string, path: string): Promise<KubeObject | undefined> =>
    client.find(path).catch((error: unknown) => {
      if (!(hook.borrowed || isExtension({ kind })) || !hasStatus(error, 403)) throw error;
      unread.push(kind);
      return undefined;
    });
  const [job, standDown, ...operators] = await Promise.all([
    find("Job", pathOf(jobs, namespace, pod.jobName)),
    find("ConfigMap", pathOf(configMaps, namespace, hook.standDown)),
    ...plan.operators.map((operator) => find(operator.kind, pathOfOperator(operator))),
  ]);
  const rights = hook.borrowed ? await readBorrowedRights(client, plan) : undefined;
  // An account of the user's own may lack this right.
  const marker = await tolerate(client.find(pathOf(configMaps, namespace, hook.start), { once: true }), 403);
  const standIns = marker && plan.kinds.some(({ external }) => external) ? [marker] : [];
  return {
    job,
    standDown: unread.includes("ConfigMap") ? mountedStandDown(pod.standDownFolder, hook.standDown) : standDown,
    marker,
    operators: operators.flatMap((operator) => operator ?? []),
    unread: unread.sort(),
    witnesses: unread.length > 0 ? await findWitnesses(client, { ...plan, rights }) : standIns,
    rights,
  };
}

function mountedStandDown(folder: string, name: string): StandDown | undefined {
  const [meaning, expires] = ["meaning", "expires"].map(
    (key) => existsSync(`${folder}/${key}`) && readFileSync(`${folder}/${key}`, "utf8"),
  );
  return meaning || expires ? { metadata: { name }, data: { expires: expires || undefined } } : undefined;
}
