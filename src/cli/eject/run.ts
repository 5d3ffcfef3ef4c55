import { applyEdits } from "../../commands/inject/edits/apply-edits.ts";
import { describeEdit, diffOf } from "../../commands/inject/edits/edits.ts";
import { planEjection } from "../../commands/inject/eject.ts";
import { chartFile } from "../../commands/inject/library/dependency.ts";
import { exitCodes } from "../../failure.ts";
import { shellWord } from "../../text.ts";
import { note, print, printExactly } from "../output/print.ts";
import type { EjectFlags } from "./command.ts";

export async function run(folder: string, { dryRun, force }: EjectFlags): Promise<number> {
  const proposals = planEjection(folder, force ?? false);
  if (dryRun) {
    printExactly(proposals.map(diffOf).join(""));
    return exitCodes.done;
  }
  applyEdits(folder, proposals);
  print(...(proposals.length > 0 ? proposals.map(describeEdit) : [`${folder} has no guard; no file was changed.`]));
  if (proposals.some(({ file }) => file === chartFile))
    note(`The chart's dependencies changed. Run: helm dependency update ${shellWord(folder)}`);
  return exitCodes.done;
}
