import { distinct, unique } from "../../../collections.ts";
import { kindsToDrain } from "../../../detect/planning.ts";
import { holderKindOf, type Item } from "../../../model/item.ts";
import type { Scope } from "../../../model/plan.ts";
import { allows } from "../../../model/rbac.ts";
import { applyEdits } from "../../inject/edits/apply-edits.ts";
import { changing, type Edit } from "../../inject/edits/edits.ts";
import { inspectChart } from "../../inspect/inspect-chart.ts";
import { isNewFinalizer } from "../footprint/attribution.ts";
import type { Look } from "../footprint/footprint.ts";
import type { Sighting } from "../footprint/sighting.ts";
import type { Trial } from "../trial.ts";
import { configEdit, withLessons } from "./config-edit.ts";
import { experimentsOn, specimensIn } from "./experiment.ts";
import { kindLessons, type Lessons, orderLessons, scopeToKeep } from "./lessons.ts";
import { searchOrder } from "./order-search.ts";

export interface Learnt extends Lessons {
  /** What was written. Absent if there was nothing new. */
  edit?: Edit;
  /** Written so that the new kinds do not widen the chart's default. */
  scope?: Scope;
  /** Pairs that were seen and not written, since they run in a circle. */
  contradicted: Lessons["order"];
  /** Kinds whose finalizers finished in no experiment. */
  neverFinished: string[];
}

/** Watches and tries the running operator, and adds what it shows to the chart's configuration. */
export async function learn(trial: Trial, look: Look): Promise<Learnt> {
  const { chart, render, inventory: before } = trial.plan;
  const installed = look.made.filter((one) => holderKindOf(one) === "crd").map(({ name }) => name);
  const kinds = kindLessons(operatorsFinalizers(trial), installed, before, chart.config);
  const config = withLessons(chart.config, { ...kinds, order: [] });
  const { inventory } = await inspectChart({ ...chart, config }, render);

  const drained = kindsToDrain(inventory).filter(({ excluded }) => !excluded);
  const specimens = specimensIn(
    trial,
    look,
    drained.map(({ resource }) => resource),
  );
  const resources = unique(specimens.map(({ item }) => item.resource)).sort();
  const { experiment, restore } = experimentsOn(trial, specimens);
  const pairs: Lessons["order"] = [];
  const neverFinished: string[] = [];
  for (const kind of resources.length > 1 ? resources : []) {
    if (!specimens.some(({ item }) => item.resource === kind && item.finalizers.length > 0)) continue;
    const found = await searchOrder(
      kind,
      resources.filter((other) => other !== kind),
      trial.settleMs,
      experiment,
    );
    pairs.push(...found.pairs);
    if (found.neverFinished) neverFinished.push(kind);
  }

  // What the last experiment left hanging can then finish, and leaks nothing.
  if (pairs.length > 0) await restore();

  const { order, contradicted } = orderLessons(distinct(pairs), inventory, chart.config);
  const scope = scopeToKeep(before, inventory, chart.config);
  const [edit] = changing([configEdit(chart.folder, { ...kinds, order }, scope)]);
  trial.signal?.throwIfAborted();
  if (edit) applyEdits(chart.folder, [edit]);
  return { ...kinds, order, edit, scope, contradicted, neverFinished };
}

/** Each object with only those finalizers that the chart's own workloads put there. */
function operatorsFinalizers({ footprint: { finalized, knowledge, run } }: Trial): Item[] {
  const isOperators = (one: Sighting, finalizer: string): boolean =>
    isNewFinalizer(finalizer, run) &&
    (one.setBy[finalizer] ?? []).some((manager) => knowledge.operatorManagers.has(manager));
  return [...finalized.values()]
    .filter(({ resource }) => allows(run.grants, resource, "update", "patch"))
    .map((one) => ({ ...one, finalizers: one.finalizers.filter((finalizer) => isOperators(one, finalizer)) }));
}
