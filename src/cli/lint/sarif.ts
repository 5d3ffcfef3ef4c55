import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Log, Result } from "sarif";
import { version } from "../../../package.json";
import type { ChartResult, LintFinding } from "../../commands/lint/lint.ts";
import type { DescribedRule } from "../../commands/lint/rule.ts";
import { pathInRepository } from "./repository-path.ts";
import { sentenceOf } from "./text.ts";

export function asSarif(results: ChartResult[], rules: readonly DescribedRule[]): Log {
  const failures = results.flatMap(({ error }) =>
    error ? [{ level: "error" as const, message: { text: `${error.message}\n${error.remedy}` } }] : [],
  );
  const described = rules.map(({ id, severity, summary, remedy }) => ({
    id,
    shortDescription: { text: summary.replace(/(?<=\.) .*/, "") },
    fullDescription: { text: summary },
    help: { text: remedy },
    defaultConfiguration: { level: severity },
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "finalizer-guard", version, rules: described } },
        invocations: [{ executionSuccessful: failures.length === 0, toolExecutionNotifications: failures }],
        // Code scanning ignores `suppressions`, and would open an alert for each.
        results: results.flatMap(({ chart, findings }) =>
          findings.filter(({ suppressed }) => !suppressed).map((finding) => asResult(finding, chart, rules)),
        ),
      },
    ],
  };
}

function asResult(
  { rule, severity, message, remedy, object, file, line, values }: LintFinding,
  chart: string,
  rules: readonly DescribedRule[],
): Result {
  return {
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: severity,
    message: { text: `${sentenceOf({ message, values })} ${remedy}` },
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: uriOf(file ?? chart) }, region: { startLine: line ?? 1 } },
        logicalLocations: [{ name: object, kind: "resource" }],
      },
    ],
  };
}

function uriOf(file: string): string {
  const path = pathInRepository(file);
  return isAbsolute(path) ? pathToFileURL(path).href : path.split("/").map(encodeURIComponent).join("/");
}
