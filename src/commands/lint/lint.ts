import { join } from "node:path";
import { isFolder } from "../../chart/chart.ts";
import { readText } from "../../chart/files.ts";
import { Failure, messageOf } from "../../failure.ts";
import type { Manifest } from "../../model/manifest.ts";
import { fileOf } from "../../model/manifest-source.ts";
import { shellWord } from "../../text.ts";
import type { LintInput, Severity } from "./rule.ts";
import { lintRules } from "./rules.ts";

export interface LintFinding {
  rule: string;
  severity: Severity;
  message: string;
  remedy: string;
  /** `Kind/name`. */
  object: string;
  file?: string;
  line?: number;
  /** The reason given for suppressing it. */
  suppressed?: string;
  /** The files in `ci/` that it shows with, if it does not show without them. */
  values?: string[];
}

/** One chart's result. One that could not be linted has an error, and is never clean. */
export interface ChartResult {
  chart: string;
  findings: LintFinding[];
  error?: { message: string; remedy: string };
  fixed?: boolean;
}

export function findingsIn(input: LintInput, rules = lintRules): LintFinding[] {
  const { chart, config } = input;
  const suppressions = config.lint?.ignore ?? [];
  const unknown = suppressions.find(({ rule }) => !lintRules.some(({ id }) => id === rule));
  if (unknown)
    throw new Failure(
      `lint.ignore names ${unknown.rule}, which is no rule`,
      `The rules are: ${lintRules.map(({ id }) => id).join(", ")}.`,
    );
  return rules.flatMap((rule) =>
    rule.check(input).map(({ message, at, severity = rule.severity }) => {
      const object = `${at.kind}/${at.metadata.name}`;
      const suppression = suppressions.find(
        ({ rule: id, only }) => id === rule.id && (!only || [object, at.metadata.name, fileOf(at)].includes(only)),
      );
      const remedy = rule.remedy.replace("CHART", () => (chart ? shellWord(chart.shownAs) : "CHART"));
      return {
        rule: rule.id,
        severity,
        message,
        remedy,
        object,
        ...placeOf(at, input),
        ...(suppression && { suppressed: suppression.reason }),
      };
    }),
  );
}

export function errorOf(error: unknown): NonNullable<ChartResult["error"]> {
  return {
    message: messageOf(error),
    remedy: error instanceof Failure ? error.remedy : "Check that this is a chart that `helm template` renders.",
  };
}

export function fails({ severity, suppressed }: LintFinding, strict: boolean): boolean {
  return !suppressed && (severity === "error" || (strict && severity === "warning"));
}

export function placeOf(manifest: Manifest, { chart }: Pick<LintInput, "chart">): Pick<LintFinding, "file" | "line"> {
  const file = fileOf(manifest);
  if (!chart || !file || !isFolder(chart.shownAs)) return { file: manifest.source };
  const text = readText(join(chart.folder, file));
  // A packaged or aliased subchart has no such file, and it is Chart.yaml that brings it in.
  if (text === undefined) return { file: join(chart.shownAs, "Chart.yaml"), line: 1 };
  const line = text.split("\n").findIndex((words) => words.trimEnd().replace(/["']/g, "") === `kind: ${manifest.kind}`);
  return { file: join(chart.shownAs, file), line: Math.max(line, 0) + 1 };
}
