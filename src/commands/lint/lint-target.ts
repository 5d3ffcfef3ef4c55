import { availableParallelism } from "node:os";
import { isFolder } from "../../chart/chart.ts";
import { dependencyUpdater } from "../../chart/dependencies.ts";
import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { configAt, isRenderedInput, nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import { mapParallel } from "../../collections.ts";
import { Failure } from "../../failure.ts";
import { inspectRendered } from "../inspect/inspect-rendered.ts";
import { fixChart } from "./fix.ts";
import { withInjectAdvice } from "./inject-advice.ts";
import { type ChartResult, errorOf, findingsIn } from "./lint.ts";
import { type ChartLintOptions, lintChart } from "./lint-chart.ts";
import { compare, withPrevious } from "./previous.ts";
import { targetsOf } from "./targets.ts";

export interface LintOptions extends ChartOptions, ChartLintOptions {
  config?: string;
  fix?: boolean;
  exclude?: string[];
  dependencyUpdate?: boolean;
  /** The chart's previous version. */
  against?: string;
  againstVersion?: string;
}

export async function lintAll(references: string[], options: LintOptions): Promise<ChartResult[]> {
  const targets = await targetsOf(references, options.exclude);
  const { against, againstVersion, pull } = options;
  if (against === undefined) return lintTargets(targets, options);
  if (targets.length !== 1)
    throw new Failure(
      `--against compares one chart, and these are ${targets.length}`,
      "Lint each with its own previous version.",
    );
  return withPrevious(against, { ...pull, version: againstVersion ?? pull.version }, (previous) =>
    lintTargets(targets, { ...options, previous }),
  );
}

function lintTargets(targets: string[], options: LintOptions): Promise<ChartResult[]> {
  const updateDependencies = dependencyUpdater();
  // One more than there are cores, so that Helm renders the next chart while this process reads the last.
  return mapParallel(targets, availableParallelism() + 1, async (target) => {
    const chart = nameOfInput(target);
    try {
      if (options.dependencyUpdate && isFolder(target)) await updateDependencies(target);
      return { chart, ...(await (isRenderedInput(target) ? lintRendered : lintReference)(target, options)) };
    } catch (error) {
      // One broken chart must not hide the others.
      return { chart, findings: [], error: errorOf(error) };
    }
  });
}

async function lintRendered(reference: string, options: LintOptions): Promise<Omit<ChartResult, "chart">> {
  const config = configAt(options.config);
  const inspection = inspectRendered(await readRendered(reference), nameOfInput(reference), config, { schemas: false });
  const { previous, render } = options;
  if (previous && "chart" in previous)
    throw new Failure(
      `${previous.chart.shownAs} cannot be rendered with the values that ${nameOfInput(reference)} was`,
      "Give --against rendered YAML too, such as what `helm get manifest` prints.",
    );
  const comparisons = previous && [compare(previous.inventory, inspection.manifests)];
  return { findings: findingsIn({ ...inspection, config, kubeVersion: render.kubeVersion, comparisons }) };
}

function lintReference(reference: string, options: LintOptions): Promise<Omit<ChartResult, "chart">> {
  return withChart(reference, options.pull, async (chart) => {
    if (options.fix && isFolder(reference)) return fixChart(chart, options);
    return withInjectAdvice(await lintChart(chart, options), chart, options);
  });
}
