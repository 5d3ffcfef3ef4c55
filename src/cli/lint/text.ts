import type { ChartResult, LintFinding } from "../../commands/lint/lint.ts";
import { count, inWords } from "../../text.ts";

export function summaryOf(
  results: ChartResult[],
): Record<"charts" | "errors" | "warnings" | "notes" | "suppressed" | "failed", number> {
  const findings = results.flatMap((result) => result.findings);
  const open = (wanted: string): number =>
    findings.filter(({ severity, suppressed }) => severity === wanted && !suppressed).length;
  return {
    charts: results.length,
    errors: open("error"),
    warnings: open("warning"),
    notes: open("note"),
    suppressed: findings.filter(({ suppressed }) => suppressed).length,
    failed: results.filter(({ error }) => error).length,
  };
}

export function sentenceOf({ message, values }: Pick<LintFinding, "message" | "values">): string {
  return `${message}${values ? ` (with ${inWords(values)})` : ""}.`;
}

export function asText(results: ChartResult[]): string[] {
  const { charts, errors, warnings, suppressed, failed } = summaryOf(results);
  const tally = [
    count(errors, "error"),
    count(warnings, "warning"),
    ...(suppressed ? [`${suppressed} suppressed`] : []),
    ...(failed ? [`${failed} could not be linted`] : []),
  ];
  return [...results.flatMap(findingLines), `${count(charts, "chart")}: ${tally.join(", ")}`];
}

export function findingLines({ chart, findings, fixed }: ChartResult): string[] {
  return [
    ...(fixed ? [`${chart}: the guard was injected`] : []),
    ...findings
      .filter((finding) => !finding.suppressed)
      .flatMap(({ file = chart, line, severity, rule, message, remedy, values }) => [
        `${file}${line ? `:${line}` : ""}: ${severity} [${rule}]`,
        `  ${sentenceOf({ message, values })}`,
        `  ${remedy}`,
      ]),
  ];
}
