import { availableParallelism } from "node:os";
import { mapParallel, unique } from "../collections.ts";
import { exitCodes } from "../failure.ts";
import { asGithub } from "../lint/formats/github.ts";
import { asSarif } from "../lint/formats/sarif.ts";
import { asText, summaryOf } from "../lint/formats/text.ts";
import { fails } from "../lint/lint.ts";
import { lintTarget } from "../lint/lint-target.ts";
import { targetsOf } from "../lint/targets.ts";
import { type RenderFlags, renderOptionsOf } from "./options.ts";
import { note, print, printJson } from "./output.ts";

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
