import { availableParallelism } from "node:os";
import { mapParallel, unique } from "../../collections.ts";
import { fails } from "../../commands/lint/lint.ts";
import { lintTarget } from "../../commands/lint/lint-target.ts";
import { targetsOf } from "../../commands/lint/targets.ts";
import { exitCodes } from "../../failure.ts";
import { type RenderFlags, renderOptionsOf } from "../flags/shared-flags.ts";
import { note, print, printJson } from "../output/print.ts";
import { asGithub } from "./github.ts";
import { asSarif } from "./sarif.ts";
import { asText, summaryOf } from "./text.ts";

interface Flags extends RenderFlags {
  strict?: boolean;
  fix?: boolean;
  config?: string;
  output: "text" | "json" | "sarif" | "github";
}

export async function run(references: string[], flags: Flags): Promise<number> {
  const options = { ...flags, render: renderOptionsOf(flags), pull: flags };
  // One more than there are cores, so that Helm renders the next chart while this process reads the last.
  const results = await mapParallel(unique(references.flatMap(targetsOf)), availableParallelism() + 1, (target) =>
    lintTarget(target, options),
  );
  for (const { error } of results) if (error) note(`Error: ${error.message}`, error.remedy);
  if (flags.output === "json") printJson({ charts: results, summary: summaryOf(results) });
  else if (flags.output === "sarif") printJson(asSarif(results));
  else print(...(flags.output === "github" ? asGithub(results) : asText(results)));
  if (results.some(({ error }) => error)) return exitCodes.error;
  return results.some(({ findings }) => findings.some((finding) => fails(finding, flags.strict ?? false)))
    ? exitCodes.refused
    : exitCodes.done;
}
