import type { ChartResult } from "../../commands/lint/lint.ts";
import { pathInRepository } from "./repository-path.ts";
import { sentenceOf } from "./text.ts";

/** GitHub Actions' workflow commands, which become annotations on a pull request. */
export function asGithub(results: ChartResult[], done = "linted"): string[] {
  return results.flatMap(({ chart, findings, error }) => [
    ...(error
      ? [command("error", { title: `${chart} could not be ${done}` }, `${error.message}\n${error.remedy}`)]
      : []),
    ...findings
      .filter(({ suppressed }) => !suppressed)
      .map(({ severity, file, line, rule, remedy, ...finding }) =>
        command(
          severity === "note" ? "notice" : severity,
          { file: file && pathInRepository(file), line, title: rule },
          `${sentenceOf(finding)}\n${remedy}`,
        ),
      ),
  ]);
}

function command(level: string, properties: Record<string, string | number | undefined>, message: string): string {
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  const encoded = given.map(([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
  return `::${level} ${encoded.join(",")}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
}
