import { join } from "node:path";
import type { Chart } from "../../chart/chart.ts";
import { readText } from "../../chart/files.ts";
import { renderOptions } from "../../chart/render.ts";
import type { ChartSource } from "../../chart/sources.ts";
import { Failure } from "../../failure.ts";
import type { Facts } from "../../guard/facts.ts";
import { hookFile, libraryFile } from "../../guard/names.ts";
import type { Proposal } from "./edits/proposal.ts";
import { guardEdits } from "./guard-edits.ts";
import { requireOperator } from "./guardable.ts";
import type { InjectOptions } from "./plan.ts";
import { requireNoRival } from "./rival-hook.ts";
import { schemaFile } from "./schema/schema-entry.ts";
import { mayRefuseGuardKey } from "./schema/strict-schema.ts";
import { isGuardedSubchart, type Survey } from "./survey.ts";
import { injectedFiles } from "./templates/injected-files.ts";

/**
 * The edits that `planInjection` would arrive at, from a render that the caller has already. They are only for asking
 * whether they can be made: a first guard has the narrowest scope in them, since no scope makes inject stop. Nothing where
 * inject would stop, or where only its trial render can tell: then ask `planInjection`.
 */
export function editsIfPlain(
  chart: Chart,
  { inventory, sources }: Pick<Survey, "inventory" | "sources">,
  options: InjectOptions,
): Proposal[] | undefined {
  try {
    if (needsTrialRender(chart, sources, { operators: [] })) return undefined;
    if (mayRefuseGuardKey(readText(join(chart.folder, schemaFile)) ?? "")) return undefined;
    requireOperator(chart, inventory);
    const unguarded = injectedFiles(chart.folder).size === 0;
    if (unguarded) requireNoRival(inventory);
    const rendering = { ...renderOptions(chart, options.render), namespace: "default" };
    const survey = { inventory, inner: [], sources, rendering };
    const { facts, proposals } = guardEdits(chart, survey, {
      ...options,
      assumedScope: unguarded ? "release" : undefined,
    });
    return needsTrialRender(chart, sources, facts) ? undefined : proposals;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}

/** Whether the guard might render without an error, and yet be missing or miss its operator. */
export function needsTrialRender(
  { folder }: Chart,
  sources: ChartSource[],
  { operators }: Pick<Facts, "operators">,
): boolean {
  return (
    sources.some(isGuardedSubchart) ||
    mayIgnoreGuard(readText(join(folder, ".helmignore")) ?? "") ||
    operators.some(({ shared }) => shared)
  );
}

/** A pattern cannot match a path that lacks one of its literal parts. */
function mayIgnoreGuard(helmignore: string): boolean {
  return helmignore
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"))
    .some(
      (line) =>
        /[![\\]/.test(line) ||
        [hookFile, libraryFile].some((file) => line.split(/[*?/]/).every((part) => file.includes(part))),
    );
}
