import { mapParallel } from "../../collections.ts";
import { type Evidence, evidenceOn } from "../../diagnose/evidence.ts";
import { type StuckHook, stuckHooks } from "../../diagnose/stored-hooks.ts";
import { mostReported } from "../../diagnose/stuck-report.ts";
import { HelmError, helm } from "../../helm/run.ts";
import type { ReadFailure } from "../../kube/read-failure.ts";
import { holderKindOf, type Item } from "../../model/item.ts";
import { isDeleteHook } from "../../model/manifest.ts";
import { deleteAll, isWindingDown, unserved } from "./clean-up/removal.ts";
import type { Look } from "./footprint/footprint.ts";
import type { Sighting } from "./footprint/sighting.ts";
import { type Leftovers, leftoversIn, standingOf } from "./leftovers.ts";
import { helmPatience } from "./set-up.ts";
import type { Trial } from "./trial.ts";

/** How a plain `helm uninstall` ended. */
export interface Verdict extends Leftovers {
  /** In Helm's words. */
  failure?: { message: string; hooks: StuckHook[] };
  /** What the first of the objects that hang say of themselves, by UID. */
  evidence: Map<string, Evidence[]>;
  doubtful: Item[];
  readFailures: ReadFailure[];
}

export async function tryUninstall(trial: Trial): Promise<Verdict> {
  const { client, plan, footprint, report } = trial;
  report({ type: "uninstalling" });
  const message = await uninstall(trial);
  const deletedSince = new Set<string>();
  const look = await (message === undefined ? awaitRest(trial, deletedSince) : footprint.look(client));
  const left = leftoversIn(look, plan, deletedSince);
  const explained = [...left.hanging, ...left.stranded].slice(0, mostReported);
  const evidence = await mapParallel(explained, 8, async (item) => [item.uid, await evidenceOn(client, item)] as const);
  const seen = { evidence: new Map(evidence), readFailures: look.readFailures };
  if (message === undefined) return { ...left, ...seen, doubtful: look.doubtful };
  // The release may still be installed, so what lives is not yet left over.
  const failure = { message, hooks: await stuckHooks(client, plan.release, plan.manifests.filter(isDeleteHook)) };
  const hanging = left.hanging.filter(({ finalizers }) => finalizers.length > 0);
  return { ...seen, failure, hanging, stranded: [], leaked: [], hooks: [], kept: [], doubtful: [] };
}

/** Helm's error, if it has one. */
async function uninstall(trial: Trial): Promise<string | undefined> {
  const { name, namespace } = trial.plan.release;
  const { flag, timeoutSeconds } = helmPatience(trial);
  trial.signal?.throwIfAborted();
  try {
    await helm(["uninstall", `--namespace=${namespace}`, flag, "--", name], "", { timeoutSeconds });
    return undefined;
  } catch (error) {
    if (error instanceof HelmError) return error.message;
    throw error;
  }
}

/**
 * Waits until all has gone or nothing more will. Samples that outlive the release's pods are deleted, as their user
 * would do one day, and then have to go and take along what was made for them.
 */
function awaitRest(trial: Trial, deletedSince: Set<string>): Promise<Look> {
  const { plan, footprint, report, timeoutMs, settleMs } = trial;
  const isDue = (one: Sighting): boolean =>
    !one.terminating && !deletedSince.has(one.uid) && !holderKindOf(one) && standingOf(one, plan) === "sample";
  return footprint.watch(trial, Date.now() + timeoutMs, async (look, quietMs) => {
    if (await isWindingDown(trial, look)) return false;
    const due = look.made.filter(isDue);
    await deleteAll(trial, due);
    for (const { uid } of due) deletedSince.add(uid);
    const { hanging, stranded, leaked } = leftoversIn(look, plan, deletedSince);
    const amount = hanging.length + stranded.length + leaked.length;
    if (amount === 0) return true;
    report({ type: "waiting", amount });
    if (due.length > 0 || quietMs < settleMs) return false;
    // Kubernetes or another operator may just be slow, and gets until the deadline.
    const going = [...hanging, ...stranded].filter(({ terminating }) => terminating);
    return going.length === 0 || (await unserved(trial, going)).length > 0;
  });
}
