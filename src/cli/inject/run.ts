import { describeEdit, diffOf } from "../../commands/inject/edits/edits.ts";
import { describeConflict, requireNoConflict } from "../../commands/inject/edits/proposal.ts";
import { inject, previewInjection } from "../../commands/inject/inject.ts";
import type { Injection } from "../../commands/inject/plan.ts";
import { holdsCredential } from "../../commands/inject/saved-config.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { shellWord } from "../../text.ts";
import { chartOptionsOf } from "../flags/chart-flags.ts";
import { endOnInterrupt } from "../interruption.ts";
import { note, print, printExactly } from "../output/print.ts";
import type { InjectFlags } from "./command.ts";
import { describeInjection, nextSteps } from "./summary.ts";

export async function run(reference: string, flags: InjectFlags): Promise<number> {
  if (flags.config !== undefined && !flags.package)
    throw new Failure(
      "--config goes with --package",
      "For a chart's folder, save that file in it as .finalizer-guard.yaml.",
    );
  endOnInterrupt("Run the same command again.");
  const request = { ...flags, ...chartOptionsOf(flags) };
  const injection = await (flags.check || flags.dryRun ? previewInjection : inject)(reference, request);
  if (flags.dryRun && !flags.force) requireNoConflict(injection.proposals);
  if (injection.recordShare > 0.8)
    note(
      `warning: a release of this chart takes about ${Math.round(injection.recordShare * 100)}% of the 1 MiB that Helm can store. Depend on the guard's library with --library, or list files in .helmignore.`,
    );
  for (const { key, was, is } of injection.overruled ?? [])
    note(
      `${flags.destination} had ${key} ${JSON.stringify(was)}, but the chart's own ${JSON.stringify(is)} is narrower, and wins.`,
    );
  if (flags.check) return check(reference, injection);
  if (flags.dryRun) {
    printExactly(injection.proposals.map(diffOf).join(""));
    note(...describeInjection(injection), "Dry run: no file was changed.");
    return exitCodes.done;
  }
  print(...describeInjection(injection), ...injection.proposals.map(describeEdit));
  if (injection.packaged) {
    print(`The guarded package is ${injection.packaged}.`);
    return exitCodes.done;
  }
  if (flags.destination) print(`The guarded chart is in ${flags.destination}.`);
  else if (injection.proposals.length === 0) print("The guard is up to date; no file was changed.");
  note(...nextSteps(injection, flags.destination ?? reference));
  if ([...(flags.set ?? []), ...(flags.setString ?? [])].some(holdsCredential))
    note("A value that looks like a credential was not saved in .finalizer-guard.yaml. Pass it again next time.");
  return exitCodes.done;
}

function check(reference: string, { proposals, drift }: Injection): number {
  if (proposals.length === 0) {
    print(`The guard in ${reference} is up to date.`);
    return exitCodes.done;
  }
  print(
    `The guard in ${reference} is missing or out of date:`,
    ...drift.added.map((kind) => `  it misses ${kind}`),
    ...drift.removed.map((kind) => `  it still has ${kind}`),
    ...proposals.map(
      (edit) =>
        `  inject would ${describeEdit(edit)}${edit.conflict ? `, but ${describeConflict(edit.conflict)}` : ""}`,
    ),
    `Run: helm finalizer-guard inject ${shellWord(reference)}`,
  );
  return exitCodes.refused;
}
