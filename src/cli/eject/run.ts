import { existsSync } from "node:fs";
import { join } from "node:path";
import { applyEdits } from "../../commands/inject/edits/apply-edits.ts";
import { describeEdit, diffOf } from "../../commands/inject/edits/edits.ts";
import { requireNoConflict } from "../../commands/inject/edits/proposal.ts";
import { prepareEjection } from "../../commands/inject/eject.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { print, printExactly } from "../output/print.ts";

export async function run(
  folder: string,
  { dryRun, force = false }: { dryRun?: boolean; force?: boolean },
): Promise<number> {
  if (!existsSync(join(folder, "Chart.yaml")))
    throw new Failure(`there is no chart folder at ${folder}`, "Give the folder that holds Chart.yaml.");
  const proposals = prepareEjection(folder, force);
  if (!force) requireNoConflict(proposals);
  if (dryRun) {
    printExactly(proposals.map(diffOf).join(""));
    return exitCodes.done;
  }
  applyEdits(folder, proposals);
  print(...(proposals.length > 0 ? proposals.map(describeEdit) : [`${folder} has no guard; no file was changed.`]));
  return exitCodes.done;
}
