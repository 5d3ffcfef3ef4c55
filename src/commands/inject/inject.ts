import { type Chart, isFolder } from "../../chart/chart.ts";
import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { Failure } from "../../failure.ts";
import { applyEdits } from "./edits/apply-edits.ts";
import { intoDestination } from "./edits/destination.ts";
import { requireNoConflict } from "./edits/proposal.ts";
import { type Injection, type InjectOptions, planInjection } from "./plan.ts";

export interface InjectRequest extends InjectOptions, ChartOptions {
  /** A folder for a guarded copy. */
  destination?: string;
}

/** The plan alone, for any chart reference. */
export function previewInjection(reference: string, request: InjectRequest): Promise<Injection> {
  return withChart(reference, request.pull, (chart) => planInjection(chart, request));
}

/** Guards a folder, or a copy of any chart. Returns the plan that was applied. */
export function inject(reference: string, request: InjectRequest): Promise<Injection> {
  const { destination, force = false } = request;
  return withChart(reference, request.pull, (chart) => {
    if (destination) return intoDestination(chart, destination, force, (copy) => guardInPlace(copy, request));
    if (isFolder(reference)) return guardInPlace(chart, request);
    throw new Failure(
      `${reference} is no folder, so it cannot be changed in place`,
      "Write a guarded copy with --destination DIR.",
    );
  });
}

export async function guardInPlace(chart: Chart, options: InjectOptions): Promise<Injection> {
  const injection = await planInjection(chart, options);
  if (!options.force) requireNoConflict(injection.proposals);
  applyEdits(chart.folder, injection.proposals);
  return injection;
}
