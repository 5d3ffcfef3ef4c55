import { laterKinds } from "../../../detect/order/kind-order.ts";
import { uninstallRelease } from "../../../helm/releases.ts";
import { tolerate } from "../../../kube/api-error.ts";
import { pathOfItem } from "../../../kube/paths.ts";
import type { ReadFailure } from "../../../kube/read-failure.ts";
import { holderKindOf, type Item } from "../../../model/item.ts";
import { failuresAmong, type Look } from "../footprint/footprint.ts";
import type { Sighting } from "../footprint/sighting.ts";
import type { Trial } from "../trial.ts";
import { orGiveUp, removeFinalizers, runFinalizers } from "./free.ts";
import { deleteAll, hangingAmong, isWindingDown, unserved } from "./removal.ts";

/** What a run could not take out of the cluster again. */
export interface Remains {
  objects: Item[];
  /** Someone else's objects of the run's CRDs, for whose sake those stay. */
  strangers: Item[];
  readFailures: ReadFailure[];
}

/** A short --timeout is meant for the chart, and must not leave the cluster half cleaned. */
const leastPatienceMs = 300_000;

/** Takes all that the run made out of the cluster, from whatever state it is in. */
export async function cleanUp(given: Trial): Promise<Remains> {
  const trial = { ...given, timeoutMs: Math.max(given.timeoutMs, leastPatienceMs) };
  const { client, footprint, report } = trial;
  report({ type: "cleaning-up" });
  await letOperatorFinish(trial);
  const look = await footprint.look(client);
  // The sql driver keeps its record outside the cluster.
  if (!look.made.some(({ labels }) => labels.owner === "helm"))
    await uninstallRelease(footprint.run.release, ["--no-hooks"]).catch(orGiveUp);
  await clearWay(trial, look);
  await removeContents(trial);
  const last = await removeRest(trial);
  const readFailures = failuresAmong(last, footprint.resources);
  return { objects: [...last.made, ...last.marked], strangers: strangersIn(last), readFailures };
}

function strangersIn({ made, others }: Look): Item[] {
  const crds = made.filter((one) => holderKindOf(one) === "crd").map(({ name }) => name);
  return others.filter(({ resource }) => crds.includes(resource));
}

/** While the operator still runs, its objects go in their order, and their finalizers run. */
async function letOperatorFinish(trial: Trial): Promise<void> {
  const { plan, footprint, settleMs, timeoutMs } = trial;
  const later = laterKinds(plan.inventory);
  await footprint.watch(trial, Date.now() + timeoutMs, async ({ made }, quietMs) => {
    const held = made.filter((one) => one.finalizers.length > 0 && !holderKindOf(one));
    const runs = made.some(({ resource, terminating }) => resource === "pods" && !terminating);
    if (held.length === 0 || !runs || quietMs >= 3 * settleMs) return true;
    const free = held.filter((one) => !held.some(({ resource }) => later.get(resource)?.includes(one.resource)));
    // What has an owner among them would only be made again.
    await deleteAll(
      trial,
      free.filter(({ controller }) => !held.some(({ uid }) => uid === controller)),
    );
    return false;
  });
}

/** A webhook without its pod, or a policy of the namespace guard, would refuse what follows. */
async function clearWay(trial: Trial, { made }: Look): Promise<void> {
  const intercepts = ({ resource }: Item): boolean =>
    resource.endsWith(".admissionregistration.k8s.io") || resource === "apiservices.apiregistration.k8s.io";
  await deleteAll(trial, made.filter(intercepts));
  const body = { spec: { conversion: { strategy: "None", webhook: null } } };
  for (const crd of made.filter((one) => holderKindOf(one) === "crd"))
    await tolerate(
      trial.client.request("PATCH", pathOfItem(crd), {
        body: { ...body, metadata: { uid: crd.uid } },
        contentType: "application/merge-patch+json",
      }),
      404,
      409,
    );
}

/** Deletes the workloads and all that has a finalizer, and frees what then hangs. The CRDs stay for that. */
async function removeContents(trial: Trial): Promise<void> {
  const { client, footprint, settleMs, timeoutMs } = trial;
  const isDue = (one: Item): boolean =>
    !holderKindOf(one) &&
    (one.finalizers.length > 0 || one.resource === "pods" || /\.(apps|batch)$/.test(one.resource));
  const look = await footprint.watch(trial, Date.now() + timeoutMs, async (now, quietMs) => {
    const due = now.made.filter(isDue);
    await deleteAll(trial, due);
    if (await isWindingDown(trial, now)) return false;
    if (due.some(({ terminating }) => !terminating)) return quietMs >= settleMs;
    return due.length === 0 || (await unserved(trial, due)).length > 0;
  });
  const stuckIn = ({ made, marked }: Look): Sighting[] => [...hangingAmong(made), ...marked];
  if (hangingAmong(look.made).length > 0) await runFinalizers(trial, stuckIn(look));
  if (stuckIn(look).length > 0)
    await removeFinalizers(trial, await unserved(trial, stuckIn(await footprint.look(client))));
}

/** The run's namespace tells the next run that there is something to clean up, so it goes last. */
function removeRest(trial: Trial): Promise<Look> {
  const { footprint, report, settleMs, timeoutMs } = trial;
  const { namespace } = footprint.run.release;
  return footprint.watch(trial, Date.now() + timeoutMs, async (look, quietMs) => {
    const inUse = strangersIn(look).map(({ resource }) => resource);
    const due = look.made.filter((one) => holderKindOf(one) !== "crd" || !inUse.includes(one.name));
    const isHome = (one: Item): boolean => holderKindOf(one) === "namespace" && one.name === namespace;
    const spaces = due.filter((one) => holderKindOf(one) === "namespace").map(({ name }) => name);
    const outside = due.filter((one) => !isHome(one) && !spaces.includes(one.namespace ?? ""));
    await deleteAll(trial, outside.length > 0 ? outside : due.filter(isHome));
    if (quietMs >= settleMs) await removeFinalizers(trial, await unserved(trial, hangingAmong(due)));
    if (due.length > 0) report({ type: "waiting", amount: due.length });
    return due.length === 0;
  });
}
