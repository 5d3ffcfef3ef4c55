import { type Chart, isFolder } from "../../chart/chart.ts";
import { Failure } from "../../failure.ts";
import { requireWritable } from "../inject/edits/apply-edits.ts";
import { requireNoConflict } from "../inject/edits/proposal.ts";
import { editsIfPlain } from "../inject/plain-chart.ts";
import { type InjectOptions, planInjection } from "../inject/plan.ts";
import type { Seen } from "./ci-values.ts";

/** Why inject would stop, if it would. `seen` may spare it the renders. */
export async function refusalOf(chart: Chart, options: InjectOptions, seen?: Seen): Promise<Failure | undefined> {
  try {
    const proposals = (seen && editsIfPlain(chart, seen, options)) ?? (await planInjection(chart, options)).proposals;
    requireNoConflict(proposals);
    if (isFolder(chart.shownAs)) requireWritable(chart.folder, proposals);
    return undefined;
  } catch (error) {
    if (error instanceof Failure) return error;
    throw error;
  }
}
