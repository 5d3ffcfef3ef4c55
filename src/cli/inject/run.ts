import { type Chart, isFolder } from "../../chart/chart.ts";
import { withChart } from "../../chart/locate.ts";
import { applyEdits } from "../../commands/inject/edits/apply-edits.ts";
import { intoDestination } from "../../commands/inject/edits/destination.ts";
import { describeEdit, diffOf } from "../../commands/inject/edits/edits.ts";
import { requireNoConflict } from "../../commands/inject/edits/proposal.ts";
import { type Injection, type InjectOptions, prepareInjection } from "../../commands/inject/inject.ts";
import { holdsCredential } from "../../commands/inject/saved-config.ts";
import { describeScope, howToSettle } from "../../detect/messages.ts";
import { kindsToDrain } from "../../detect/planning.ts";
import { exitCodes, Failure } from "../../failure.ts";
import { namespaceGuardOf } from "../../guard/namespace-guard.ts";
import { count, shellWord } from "../../text.ts";
import { type RenderFlags, renderOptionsOf } from "../flags/shared-flags.ts";
import { note, print, printExactly } from "../output/print.ts";

interface Flags extends RenderFlags, Omit<InjectOptions, "render"> {
  dryRun?: boolean;
  check?: boolean;
  destination?: string;
}

export function run(reference: string, flags: Flags): Promise<number> {
  const prepare = async (chart: Chart): Promise<Injection> => {
    const injection = await prepareInjection(chart, { ...flags, render: renderOptionsOf(flags) });
    if (!flags.force && !flags.check) requireNoConflict(injection.proposals);
    if (injection.recordShare > 0.8) {
      note(
        `warning: a release of this chart takes about ${Math.round(injection.recordShare * 100)}% of the 1 MiB that Helm can store. Move CRDs into a subchart's crds/, or list files in .helmignore.`,
      );
    }
    return injection;
  };
  const write = async (chart: Chart): Promise<Injection> => {
    const injection = await prepare(chart);
    applyEdits(chart.folder, injection.proposals);
    return injection;
  };
  return withChart(reference, flags, async (chart) => {
    if (flags.check) return check(reference, await prepare(chart));
    if (flags.dryRun) {
      const injection = await prepare(chart);
      printExactly(injection.proposals.map(diffOf).join(""));
      note(...describeInjection(injection), "Dry run: no file was changed.");
      return exitCodes.done;
    }
    const { destination } = flags;
    if (!destination && !isFolder(reference))
      throw new Failure(
        `${reference} is no folder, so it cannot be changed in place`,
        "Write a guarded copy with --destination DIR.",
      );
    const injection = await (destination
      ? intoDestination(chart, destination, flags.force ?? false, write)
      : write(chart));
    print(...describeInjection(injection), ...injection.proposals.map(describeEdit));
    if (destination) print(`The guarded chart is in ${destination}.`);
    else if (injection.proposals.length === 0) print("The guard is up to date; no file was changed.");
    if ([...(flags.set ?? []), ...(flags.setString ?? [])].some(holdsCredential)) {
      note("A value that looks like a credential was not saved in .finalizer-guard.yaml. Pass it again next time.");
    }
    return exitCodes.done;
  });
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
    ...proposals.map((edit) => `  inject would ${describeEdit(edit)}${edit.conflict ? `, but ${edit.conflict}` : ""}`),
    `Run: helm finalizer-guard inject ${shellWord(reference)}`,
  );
  return exitCodes.refused;
}

function describeInjection({ inventory, values }: Injection): string[] {
  const unsure = inventory.kinds.filter((kind) => kind.unsure);
  return [
    ...inventory.operators.map(
      ({ kind, name, watch }) =>
        `Operator: ${kind} ${name}, which watches ${watch === "cluster" ? "the cluster" : "single namespaces"}`,
    ),
    ...kindsToDrain(inventory)
      .filter((kind) => !kind.unsure)
      .map(({ resource, excluded }) => `  ${resource}${excluded ? " (excluded)" : ""}`),
    ...(unsure.length > 0
      ? ["Unsure, so only the release's own objects are deleted. To settle one, write in .finalizer-guard.yaml:"]
      : []),
    ...unsure.map((kind) => `  ${howToSettle(kind)}`),
    "",
    ...describeScope(values.scope ?? "release", inventory),
    ...(values.namespaceGuard
      ? [
          `The namespace guard covers ${count(namespaceGuardOf(inventory).kinds.length, "kind")}: the namespaced ones whose CRD is in the chart.`,
        ]
      : []),
    "",
  ];
}
