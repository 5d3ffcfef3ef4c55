import { mapParallel } from "../../collections.ts";
import { verdictOfAnnotation, verdictSource } from "../../diagnose/verdict-event.ts";
import { guardPrefix } from "../../guard/names.ts";
import { type ListedRelease, listReleases } from "../../helm/releases.ts";
import type { Client } from "../../kube/client.ts";
import { events, pathOf, pods } from "../../kube/paths.ts";
import { readFailureOf } from "../../kube/read-failure.ts";
import type { KubeObject, ObjectName } from "../../model/kube-object.ts";
import type { ReleaseName } from "../../model/plan.ts";
import { sameRelease } from "../../model/plan.ts";
import type { ClusterState } from "./cluster-state.ts";

/** What the last run of a release's hook said, if that run failed. */
export interface HookVerdict {
  release: ReleaseName;
  message: string;
  /** What it was written on. */
  subject: ObjectName;
}

interface VerdictEvent extends KubeObject {
  involvedObject: ObjectName & { apiVersion: string; uid?: string };
  message: string;
  lastTimestamp: string;
}

type Pod = KubeObject<
  unknown,
  { containerStatuses?: { state?: { terminated?: { exitCode?: number; message?: string } } }[] }
>;

type Seen = Pick<ClusterState, "namespace" | "releases" | "objects" | "readFailures">;

/** The failed verdicts that still hold: the release has been neither removed nor rolled back since. */
export async function findHookVerdicts(client: Client, state: Seen, list = listReleases): Promise<HookVerdict[]> {
  const uninstalling = state.releases.filter(({ status }) => status === "uninstalling");
  const ofPods = (await mapParallel(uninstalling, 4, (release) => fromPod(client, state, release))).flat();
  const ofEvents = await fromEvents(client, state.namespace).catch((error: unknown) => {
    state.readFailures.push(readFailureOf({ type: "resource", resource: "events" }, error));
    return [];
  });
  const has = (verdicts: HookVerdict[], release: ReleaseName): boolean =>
    verdicts.some((verdict) => sameRelease(verdict.release, release));
  // An account that may not overwrite its Event leaves an earlier verdict there.
  const found = [...ofPods, ...ofEvents.filter(({ release }) => !has(ofPods, release))];
  let releases: ListedRelease[] = state.releases;
  if (state.namespace) {
    // The hook, the release and Helm's record may lie in three namespaces, and few may look beyond their own.
    const silent = uninstalling.filter((release) => !has(found, release));
    const elsewhere = silent.length > 0 ? await fromEvents(client, undefined).catch(() => []) : [];
    found.push(...elsewhere.filter(({ release }) => silent.some((one) => sameRelease(one, release))));
    const unlisted = found.find(({ release }) => !releases.some((one) => sameRelease(one, release)));
    if (unlisted) {
      const beyond = await list(undefined).catch(() => list(unlisted.release.namespace).catch(() => []));
      releases = [...releases, ...beyond];
    }
  }
  return found.filter(
    ({ release }) => !releases.some((one) => sameRelease(one, release) && one.status !== "uninstalling"),
  );
}

async function fromEvents(client: Client, namespace: string | undefined): Promise<HookVerdict[]> {
  const query = { fieldSelector: `reportingComponent=${verdictSource},type=Warning,involvedObject.kind!=Job` };
  const listed = await client.list(pathOf(events, namespace), (event: VerdictEvent) => event, { query, once: true });
  const verdicts = await mapParallel(listed, 4, async (event): Promise<HookVerdict[]> => {
    const [home, name] = event.metadata.annotations?.[verdictOfAnnotation]?.split("/") ?? [];
    if (!home || !name || !(await subjectRemains(client, event))) return [];
    return [{ release: { name, namespace: home }, message: event.message, subject: event.involvedObject }];
  });
  return verdicts.flat();
}

/** It goes with the release, however that is removed. A hook that may not read it knows no UID. */
async function subjectRemains(client: Client, { involvedObject, lastTimestamp }: VerdictEvent): Promise<boolean> {
  const { apiVersion, kind, namespace, name, uid } = involvedObject;
  const path = pathOf({ apiVersion, plural: `${kind.toLowerCase()}s` }, namespace, name);
  const live = (await client.find(path, { once: true }))?.metadata;
  if (!live) return false;
  return uid ? live.uid === uid : Date.parse(live.creationTimestamp ?? "") <= Date.parse(lastTimestamp);
}

async function fromPod(client: Client, { objects }: Seen, release: ReleaseName): Promise<HookVerdict[]> {
  const { name, namespace } = release;
  const [last] = objects
    .flatMap(({ object: { kind, metadata } }) =>
      kind === "Pod" && metadata.namespace === namespace && metadata.name.startsWith(guardPrefix(name)) ? metadata : [],
    )
    .sort((one, other) => Date.parse(other.creationTimestamp ?? "") - Date.parse(one.creationTimestamp ?? ""));
  const pod =
    last && (await client.find<Pod>(pathOf(pods, namespace, last.name), { once: true }).catch(() => undefined));
  const { exitCode, message } = pod?.status?.containerStatuses?.[0]?.state?.terminated ?? {};
  return last && exitCode && message
    ? [{ release, message, subject: { kind: "Pod", name: last.name, namespace } }]
    : [];
}
