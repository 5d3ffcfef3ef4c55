import { hookFile } from "../../../../guard/names.ts";
import { inFile, type LintRule } from "../../rule.ts";

export const guardNewer: LintRule = {
  id: "guard-newer",
  severity: "warning",
  summary:
    "A later version of the plugin wrote the guard. This one cannot tell whether it is up to date, and never replaces it.",
  remedy: "Update the plugin: helm plugin update finalizer-guard",
  check: ({ audit, chart }) =>
    audit?.version?.is === "newer" && audit.refusal
      ? [
          {
            message: `The guard is of ${audit.version.name ? `version ${audit.version.name}` : "a later version"}, and the plugin is older`,
            at: inFile(chart, hookFile),
          },
        ]
      : [],
};
