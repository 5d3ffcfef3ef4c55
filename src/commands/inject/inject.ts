import { type Chart, isFolder, openFolder } from "../../chart/chart.ts";
import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { Failure } from "../../failure.ts";
import { type Carried, carryOver } from "./earlier-copy/carry-over.ts";
import { applyEdits } from "./edits/apply-edits.ts";
import { type Destination, openDestination, putInPlace, withDraft } from "./edits/destination.ts";
import { inSequence } from "./edits/edits.ts";
import { requireNoConflict } from "./edits/proposal.ts";
import { type Injection, type InjectOptions, planInjection } from "./plan.ts";

export interface InjectRequest extends InjectOptions, ChartOptions {
  /** A folder for a guarded copy. */
  destination?: string;
}

export interface InjectResult extends Injection {
  /** The earlier copy's values that gave way to narrower ones of the chart. */
  overruled?: Carried["overruled"];
}

/** The plan alone, for any chart reference. */
export function previewInjection(reference: string, request: InjectRequest): Promise<InjectResult> {
  return withChart(reference, request.pull, (chart) => {
    const destination = request.destination
      ? openDestination(chart, request.destination, request.force ?? false)
      : undefined;
    if (!destination?.earlier) return planInjection(chart, request);
    return withDraft(chart, destination, (draft) => guardDraft(draft, destination, request));
  });
}

/** Guards a folder, or a copy of any chart. Returns the plan that was applied. */
export function inject(reference: string, request: InjectRequest): Promise<InjectResult> {
  return withChart(reference, request.pull, (chart) => {
    if (request.destination) {
      const destination = openDestination(chart, request.destination, request.force ?? false);
      return withDraft(chart, destination, async (draft) => {
        const result = await guardDraft(draft, destination, request);
        putInPlace(draft, destination);
        return result;
      });
    }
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

async function guardDraft(draft: Chart, { earlier }: Destination, request: InjectRequest): Promise<InjectResult> {
  if (!earlier) return guardInPlace(draft, request);
  const { edits, overruled, wishes } = carryOver(earlier, draft, request);
  applyEdits(draft.folder, edits);
  const injection = await guardInPlace(openFolder(draft.folder, draft.shownAs), { ...request, ...wishes });
  return { ...injection, overruled, proposals: inSequence(edits, injection.proposals) };
}
