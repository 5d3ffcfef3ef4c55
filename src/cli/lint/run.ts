import { fails } from "../../commands/lint/lint.ts";
import { lintAll } from "../../commands/lint/lint-target.ts";
import { lintRules } from "../../commands/lint/rules.ts";
import { exitCodes } from "../../failure.ts";
import { chartOptionsOf } from "../flags/chart-flags.ts";
import { endOnInterrupt } from "../interruption.ts";
import { note, print, printJson } from "../output/print.ts";
import type { LintFlags } from "./command.ts";
import { asGithub } from "./github.ts";
import { asSarif } from "./sarif.ts";
import { asText, summaryOf } from "./text.ts";

export async function run(references: string[], flags: LintFlags): Promise<number> {
  endOnInterrupt("Run the same command again.");
  const results = await lintAll(references, { ...flags, ...chartOptionsOf(flags) });
  for (const { error } of results) if (error) note(`Error: ${error.message}`, error.remedy);
  if (flags.output === "json") printJson({ charts: results, summary: summaryOf(results) });
  else if (flags.output === "sarif") printJson(asSarif(results, lintRules));
  else print(...(flags.output === "github" ? asGithub(results) : asText(results)));
  if (results.some(({ error }) => error)) return exitCodes.error;
  return results.some(({ findings }) => findings.some((finding) => fails(finding, flags.strict ?? false)))
    ? exitCodes.refused
    : exitCodes.done;
}
