import { Failure } from "../../../failure.ts";
import type { Item } from "../../../model/item.ts";
import { displayName } from "../../../model/kube-object.ts";
import type { Manifest } from "../../../model/manifest.ts";
import { removeFinalizers } from "../clean-up/free.ts";
import { deleteAll, hangingAmong, isWindingDown } from "../clean-up/removal.ts";
import { createAll } from "../create-objects.ts";
import type { Look } from "../footprint/footprint.ts";
import { manifestOf } from "../footprint/named-objects.ts";
import type { Sighting } from "../footprint/sighting.ts";
import { hasStartingPod } from "../set-up.ts";
import type { Trial } from "../trial.ts";
import type { Experiment } from "./order-search.ts";

/** A custom resource of the chart or the samples. It can be deleted and made again. */
export interface Specimen {
  manifest: Manifest;
  /** As the operator had taken it on. */
  item: Item;
}

export function specimensIn({ plan }: Trial, { made }: Look, resources: string[]): Specimen[] {
  return made
    .filter(({ resource }) => resources.includes(resource))
    .flatMap((item) => {
      const manifest = manifestOf(item, [...plan.manifests, ...plan.samples], plan.release.namespace);
      return manifest ? [{ manifest, item }] : [];
    });
}

/** Experiments on the running operator. Each starts from a whole set of specimens, which `restore` brings back. */
export function experimentsOn(
  trial: Trial,
  specimens: Specimen[],
): { experiment: Experiment; restore: () => Promise<void> } {
  const { client, footprint, report, settleMs, timeoutMs } = trial;
  const isLive = ({ item }: Specimen, one: Item): boolean =>
    one.resource === item.resource && one.namespace === item.namespace && one.name === item.name;
  const liveIn = ({ made }: Look): Sighting[] =>
    made.filter((one) => specimens.some((specimen) => isLive(specimen, one)));
  const absentFrom = ({ made }: Look): Manifest[] =>
    specimens.filter((specimen) => !made.some((one) => isLive(specimen, one))).map(({ manifest }) => manifest);
  const hangingIn = ({ made }: Look): Sighting[] => hangingAmong(made);

  /** Whether they went, with all that they owned. */
  const remove = async (resources: string[], patienceMs: number): Promise<boolean> => {
    const doomed = liveIn(await footprint.look(client)).filter(({ resource }) => resources.includes(resource));
    await deleteAll(trial, doomed);
    const hasGone = ({ made }: Look): boolean => !made.some((one) => doomed.some(({ uid }) => uid === one.uid));
    const isOver = async (look: Look, quietMs: number): Promise<boolean> =>
      !(await isWindingDown(trial, look)) && (hasGone(look) || quietMs >= patienceMs);
    return hasGone(await footprint.watch(trial, Date.now() + timeoutMs, isOver));
  };

  const restore = async (): Promise<void> => {
    // With what it needed back, a finalizer can often finish after all.
    await createAll(trial, absentFrom(await footprint.look(client)));
    const calm = async (look: Look, quietMs: number): Promise<boolean> =>
      hangingIn(look).length === 0 || (quietMs >= settleMs && !(await hasStartingPod(trial, look)));
    await removeFinalizers(trial, hangingIn(await footprint.watch(trial, Date.now() + timeoutMs, calm)));
    const unready = ({ made }: Look): Specimen[] =>
      specimens.filter((specimen) => {
        const live = made.find((one) => isLive(specimen, one) && !one.terminating);
        return !live || specimen.item.finalizers.some((finalizer) => !live.finalizers.includes(finalizer));
      });
    const isWhole = async (look: Look): Promise<boolean> => {
      await createAll(trial, absentFrom(look));
      return unready(look).length === 0 && !(await isWindingDown(trial, look)) && !(await hasStartingPod(trial, look));
    };
    const [late] = unready(await footprint.watch(trial, Date.now() + timeoutMs, isWhole));
    if (late)
      throw new Failure(
        `${displayName(late.item)} was made again for the next experiment, and did not get its finalizer back`,
        "Nothing was written. Give the operator longer with --timeout, or write the order into .finalizer-guard.yaml by hand.",
      );
  };

  const experiment: Experiment = async (kind, without, patienceMs) => {
    await restore();
    if (without.length > 0) await remove(without, patienceMs);
    const startedAt = Date.now();
    const finished = await remove([kind], patienceMs);
    report({ type: "experiment", kind, without, finished });
    return finished ? Date.now() - startedAt : undefined;
  };
  return { experiment, restore };
}
