import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Chart } from "../../chart/chart.ts";
import { configFile } from "../../chart/config.ts";
import { readText } from "../../chart/files.ts";
import { renderOptions } from "../../chart/render.ts";
import { type ChartSource, readYaml, sourcesOf } from "../../chart/sources.ts";
import { Failure } from "../../failure.ts";
import { comparedToPlugin } from "../../guard/library/library.ts";
import { hookFile, libraryChartName, libraryFile, releasedFactsFile } from "../../guard/names.ts";
import { authorshipOf, LaterVersion } from "../../guard/seal.ts";
import type { RenderOptions } from "../../helm/template.ts";
import { type GuardEdits, guardEdits } from "../inject/guard-edits.ts";
import { requireOperator } from "../inject/guardable.ts";
import { libraryVersionIn } from "../inject/library/library-edits.ts";
import { isGuardedSubchart, type Survey, withSurvey } from "../inject/survey.ts";
import { injectedFiles } from "../inject/templates/injected-files.ts";
import type { ChartInspection } from "../inspect/inspect-chart.ts";

/** What is wrong with the files of a chart's own guard. */
export interface GuardAudit {
  damaged: { file: string; how: "edited" | "missing" }[];
  /** Set if another version of the plugin wrote it. */
  version?: { is: "older" | "newer"; name?: string };
  /** What inject would change, or why it would stop. */
  edits?: Pick<GuardEdits, "proposals" | "drift">;
  refusal?: Failure;
}

/** Holds a guard against what inject would write. `known` spares it the renders. */
export async function auditGuard(chart: Chart, flags: RenderOptions, known?: Survey): Promise<GuardAudit> {
  const audit: GuardAudit = { damaged: [] };
  try {
    const name = libraryVersionIn(chart.folder);
    const is = existsSync(join(chart.folder, releasedFactsFile)) ? "older" : comparedToPlugin(name);
    if (is === "older" || is === "newer") audit.version = { is, name };
    audit.damaged = damageIn(chart, known?.sources ?? (await sourcesOf(chart.folder)), name);
    audit.edits = known ? editsFor(chart, known) : await editsAsSaved(chart, flags);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error instanceof LaterVersion)
      return { damaged: [], version: audit.version ?? { is: "newer" }, refusal: error };
    audit.refusal = error;
  }
  return audit;
}

/** A render with the guard tells what one without it would, unless flags changed it or the guard hides a subchart's. */
export function surveyIn(
  { inventory, sources }: ChartInspection,
  chart: Chart,
  flags: RenderOptions,
): Survey | undefined {
  const rendering = renderOptions(chart, { namespace: "default" });
  const asSaved = isDeepStrictEqual(
    renderOptions(chart, { ...flags, namespace: flags.namespace ?? "default" }),
    rendering,
  );
  return asSaved && !sources.some(isGuardedSubchart) ? { inventory, inner: [], sources, rendering } : undefined;
}

function damageIn(
  { folder }: Chart,
  sources: ChartSource[],
  libraryVersion: string | undefined,
): GuardAudit["damaged"] {
  const injected = injectedFiles(folder);
  const needed = injected.has(releasedFactsFile)
    ? []
    : [hookFile, ...(libraryVersion === undefined ? [libraryFile] : [])];
  const fetched = sources
    .filter((source) => source.prefix === `${libraryChartName}.` && readYaml(source, "Chart.yaml").type === "library")
    .map(
      ({ files }) =>
        [
          `charts/${libraryChartName}/templates/_library.tpl`,
          files.get("templates/_library.tpl")?.().toString() ?? "",
        ] as const,
    );
  return [
    ...[...injected, ...fetched]
      .filter(([file, text]) => authorshipOf(text, file) !== "ours")
      .map(([file]) => ({ file, how: "edited" }) as const),
    ...needed
      .filter((file) => !injected.has(file))
      .map((file) => ({ file, how: readText(join(folder, file)) === undefined ? "missing" : "edited" }) as const),
  ];
}

function editsFor(chart: Chart, survey: Survey): GuardEdits {
  requireOperator(chart, survey.inventory);
  return guardEdits(chart, survey, {});
}

/** The guard is made for the saved values, not for lint's. Those serve only if the chart needs one that is never saved. */
async function editsAsSaved(chart: Chart, flags: RenderOptions): Promise<GuardAudit["edits"]> {
  let rendered = false;
  const editsWith = (given: RenderOptions): Promise<GuardEdits> =>
    withSurvey(chart, given, async (survey) => {
      rendered = true;
      return editsFor(chart, survey);
    });
  return editsWith({}).catch(async (error) => {
    if (rendered) throw error;
    const { proposals, drift } = await editsWith(flags);
    return { proposals: proposals.filter(({ file }) => file !== configFile), drift };
  });
}
