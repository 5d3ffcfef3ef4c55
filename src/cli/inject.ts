import { kindsToDrain } from "../analysis/planning.ts";
import { describeScope } from "../analysis/summary.ts";
import { openFolder } from "../chart/chart.ts";
import type { Scope } from "../drain/plan.ts";
import { exitCodes } from "../failure.ts";
import { applyEdits, describeEdit, diffOf } from "../inject/edits.ts";
import { type Injection, prepareInjection, requireNoConflict } from "../inject/inject.ts";
import { holdsCredential } from "../inject/saved-config.ts";
import { shellWord } from "../text.ts";
import { type RenderFlags, renderOptionsOf } from "./options.ts";
import { note, print, printExactly } from "./output.ts";

interface Flags extends RenderFlags {
  scope?: Scope;
  image?: string;
  dryRun?: boolean;
  check?: boolean;
  force?: boolean;
}

export async function run(reference: string, flags: Flags): Promise<number> {
  const chart = openFolder(reference);
  const injection = await prepareInjection(chart, { ...flags, render: renderOptionsOf(flags) });
  const { proposals } = injection;
  if (flags.check) {
    if (proposals.length === 0) print(`The guard in ${reference} is up to date.`);
    else
      print(
        `The guard in ${reference} is missing or out of date:`,
        ...proposals.map((edit) => `  ${describeEdit(edit)}`),
        `Run: helm finalizer-guard inject ${shellWord(reference)}`,
      );
    return proposals.length === 0 ? exitCodes.done : exitCodes.refused;
  }
  if (!flags.force) requireNoConflict(proposals);
  if (flags.dryRun) {
    printExactly(proposals.map(diffOf).join(""));
    note(...describeInjection(injection), "Dry run: no file was changed.");
    return exitCodes.done;
  }
  applyEdits(chart.folder, proposals);
  print(
    ...describeInjection(injection),
    ...(proposals.length > 0 ? proposals.map(describeEdit) : ["The guard is up to date; no file was changed."]),
  );
  if ([...(flags.set ?? []), ...(flags.setString ?? [])].some(holdsCredential)) {
    note("A value that looks like a credential was not saved in .finalizer-guard.yaml. Pass it again next time.");
  }
  return exitCodes.done;
}

function describeInjection({ inventory, values }: Injection): string[] {
  return [
    ...inventory.operators.map(
      ({ kind, name, watch }) =>
        `Operator: ${kind} ${name}, which watches ${watch === "cluster" ? "the cluster" : "single namespaces"}`,
    ),
    ...kindsToDrain(inventory).map(
      ({ resource, unsure, excluded }) =>
        `  ${resource}${excluded ? " (excluded)" : unsure ? " (unsure: only the release's own are deleted)" : ""}`,
    ),
    "",
    ...describeScope(values.scope ?? "release", inventory),
    "",
  ];
}
