import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type Chart, isFolder, openFolder } from "../../chart/chart.ts";
import { type ChartOptions, withChart } from "../../chart/locate.ts";
import { renderOptions } from "../../chart/render.ts";
import { configAt, isRenderedInput, nameOfInput, readRendered } from "../../chart/rendered-input.ts";
import { mapParallel, unique } from "../../collections.ts";
import { Failure, messageOf } from "../../failure.ts";
import { hookFolder } from "../../guard/names.ts";
import { inspectChart } from "../inspect/inspect-chart.ts";
import { inspectRendered } from "../inspect/inspect-rendered.ts";
import { type ChartResult, findingsIn, type LintFinding } from "./lint.ts";
import { lintRules } from "./rules.ts";
import { targetsOf } from "./targets.ts";

export interface LintOptions extends ChartOptions {
  config?: string;
  fix?: boolean;
}

export function lintAll(references: string[], options: LintOptions): Promise<ChartResult[]> {
  // One more than there are cores, so that Helm renders the next chart while this process reads the last.
  return mapParallel(unique(references.flatMap(targetsOf)), availableParallelism() + 1, (target) =>
    lintTarget(target, options),
  );
}

/** Never throws, so that one broken chart does not hide the others. */
async function lintTarget(reference: string, options: LintOptions): Promise<ChartResult> {
  const result: ChartResult = { chart: nameOfInput(reference), findings: [] };
  try {
    if (isRenderedInput(reference)) {
      const config = configAt(options.config);
      result.findings = findingsIn({
        ...inspectRendered(await readRendered(reference), result.chart, config, { schemas: false }),
        config,
      });
      return result;
    }
    result.findings = await withChart(reference, options.pull, (chart) => lintChart(chart, options));
    if (options.fix && isFolder(reference) && result.findings.some(isFixable)) {
      result.fixed = await fix(openFolder(reference), options);
      result.findings = await lintChart(openFolder(reference), options);
    }
    return result;
  } catch (error) {
    return {
      ...result,
      error: {
        message: messageOf(error),
        remedy: error instanceof Failure ? error.remedy : "Check that this is a chart that `helm template` renders.",
      },
    };
  }
}

async function lintChart(chart: Chart, { render }: LintOptions): Promise<LintFinding[]> {
  if (chart.library) return [];
  const injected = existsSync(join(chart.folder, hookFolder, "job.yaml"));
  return findingsIn({
    ...(await inspectChart(chart, renderOptions(chart, render), { schemas: false, quick: true })),
    chart,
    config: chart.config,
    injected,
  });
}

function isFixable({ rule, suppressed }: LintFinding): boolean {
  return !suppressed && lintRules.some(({ id, fixable }) => id === rule && fixable);
}

async function fix(chart: Chart, { render }: LintOptions): Promise<boolean> {
  const { guardInPlace } = await import("../inject/inject.ts");
  return (await guardInPlace(chart, { render })).proposals.length > 0;
}
