import { lintRules } from "../../commands/lint/rules.ts";

/** docs/lint-rules.md, which a test keeps equal to this. */
export function rulesManual(): string {
  const entries = lintRules.map(
    ({ id, severity, summary, remedy, fixable }) =>
      `## ${id}\n\n*${severity}${fixable ? ", cleared by `--fix`" : ""}.* ${summary}\n\nRemedy: ${remedy}\n`,
  );
  return [
    "# Lint rules\n\nGenerated from `src/commands/lint/rules` by `npm test -- unit rules --update`. [Lint](lint.md) explains how to run and suppress them.\n",
    ...entries,
  ].join("\n");
}
