import { type Chart, isFolder, openFolder } from "../../chart/chart.ts";
import { withWorkingCopy } from "../../chart/copy.ts";
import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { Failure } from "../../failure.ts";
import { valueFileFlags } from "../../helm/template.ts";
import { type Carried, carryOver } from "./earlier-copy/carry-over.ts";
import { readGivenConfig, withConfig } from "./earlier-copy/given-config.ts";
import { applyEdits } from "./edits/apply-edits.ts";
import { type Destination, openDestination, putInPlace, withDraft } from "./edits/destination.ts";
import { inSequence } from "./edits/edits.ts";
import { requireNoConflict } from "./edits/proposal.ts";
import { provideLibraryChart } from "./library/library-edits.ts";
import { type Injection, type InjectOptions, planInjection } from "./plan.ts";

export interface InjectRequest extends InjectOptions, ChartOptions {
  /** A folder for a guarded copy. */
  destination?: string;
  /** A folder for a guarded archive. */
  package?: string;
  /** A file with the configuration of that archive. */
  config?: string;
}

export interface InjectResult extends Injection {
  /** The earlier copy's values that gave way to narrower ones of the chart. */
  overruled?: Carried["overruled"];
  /** The archive that was written. */
  packaged?: string;
}

/** The plan alone, for any chart reference. */
export function previewInjection(reference: string, request: InjectRequest): Promise<InjectResult> {
  return withChart(reference, request.pull, (chart) => {
    if (request.package) return withPackageDraft(chart, request, planInjection);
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
    const { package: folder, force = false } = request;
    if (folder)
      return withPackageDraft(chart, request, async (draft, options) => {
        const injection = await guardInPlace(draft, options);
        provideLibraryChart(draft.folder);
        const { originOf, writePackage } = await import("./package/package.ts");
        return {
          ...injection,
          packaged: await writePackage(draft, originOf(chart, reference, request.pull), folder, force),
        };
      });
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
      "Write a guarded copy with --destination DIR, or a guarded archive with --package DIR.",
    );
  });
}

export async function guardInPlace(chart: Chart, options: InjectOptions): Promise<Injection> {
  const injection = await planInjection(chart, options);
  if (!options.force) requireNoConflict(injection.proposals);
  applyEdits(chart.folder, injection.proposals);
  return injection;
}

/** A package names no file of this machine, and holds none of the values that it was rendered with. */
function withPackageDraft(
  chart: Chart,
  request: InjectRequest,
  use: (draft: Chart, options: InjectOptions) => Promise<InjectResult>,
): Promise<InjectResult> {
  const { config, valueFiles } = readGivenConfig(request.config);
  const { valueFiles: files = [], set = [], setString = [], ...render } = request.render;
  const flags = [
    ...valueFileFlags([...valueFiles, ...files]),
    ...set.map((value) => `--set=${value}`),
    ...setString.map((value) => `--set-string=${value}`),
  ];
  // What the user's file says outweighs the chart's own guard, as a flag does.
  const { scope = config?.scope, image = config?.image, namespaceGuard = config?.namespaceGuard } = request;
  const options = { ...request, scope, image, namespaceGuard, render: { ...render, oneOff: { flags } } };
  return withWorkingCopy(chart, chart.name, (draft) => use(withConfig(draft, config), options));
}

async function guardDraft(draft: Chart, { earlier }: Destination, request: InjectRequest): Promise<InjectResult> {
  if (!earlier) return guardInPlace(draft, request);
  const { edits, overruled, wishes } = carryOver(earlier, draft, request);
  applyEdits(draft.folder, edits);
  const injection = await guardInPlace(openFolder(draft.folder, draft.shownAs), { ...request, ...wishes });
  return { ...injection, overruled, proposals: inSequence(edits, injection.proposals) };
}
