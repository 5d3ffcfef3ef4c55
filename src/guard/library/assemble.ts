import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { version } from "../../../package.json";
import { helperWord } from "../../detect/operators/candidates.ts";
import { planVersion } from "../../model/plan.ts";
import { watchFlag, watchVariable } from "../../model/watched-namespaces.ts";
import { packaged } from "../../package-root.ts";
import { usualFirstWeight } from "../facts.ts";
import { policyParts } from "../namespace-guard/namespace-guard.ts";
import { checksum, format, sealedTemplate } from "../seal.ts";
import { defaultValues } from "../values.ts";
import { asTemplateText } from "./fill.ts";
import { fillLibraryPart } from "./handlebars-source.ts";
import { valueRules } from "./value-rules.ts";

export { libraryChartName } from "../names.ts";
// For the scripts, which cannot import TypeScript.
export { precompileChartTemplates } from "./handlebars-source.ts";
export { libraryChartFiles } from "./library.ts";

const width = 200;

/** The one file that all guards of a version share. It depends on the sources alone. */
export function assembleLibrary(engine: string): string {
  const body = libraryText(engine, `finalizer-guard.${checksum(libraryText(engine, ""), 12)}`);
  return sealedTemplate(body, `format=${format} version=${version} checksum=${checksum(body, 64)}`);
}

function libraryText(engine: string, id: string): string {
  const asJson = (value: unknown): string => `\`${JSON.stringify(value).replaceAll("`", "\\u0060")}\``;
  const data = {
    id,
    format,
    planVersion,
    usualFirstWeight,
    helperNames: JSON.stringify(helperWord.source),
    watchVariable: JSON.stringify(watchVariable.source),
    watchFlag: JSON.stringify(`(?i)${watchFlag.source}`),
    valueRules: asJson(valueRules()),
    defaults: asJson(defaultValues),
    policyParts: asJson(policyParts()),
  };
  const define = (name: string, text: string): string => `{{- define "${id}.${name}" }}${text.trimEnd()}{{ end }}`;
  const partials = ["gather", "render", "upgrade"].flatMap((folder) =>
    readdirSync(packaged("templates", "library", folder))
      .sort()
      .map((file) => define(basename(file, ".tpl"), condensed(fillLibraryPart(`${folder}/${file}`, data)))),
  );
  // Minified names look like typos.
  const program = asTemplateText(engine.trim()).replace(/(?<=.)$/gm, " {{- /* codespell:ignore */}}");
  const definitions = [...partials, define("engine", `\n${program}`)].join("\n");
  return fillLibraryPart("library.tpl", { ...data, definitions });
}

/** Helm drops the white space before `{{-`, so such lines can be joined. */
function condensed(source: string): string {
  const lines: string[] = [];
  for (const piece of source.split(/\s*\n\s*(?=\{\{- )/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + piece.length <= width) lines[lines.length - 1] = last + piece;
    else lines.push(piece);
  }
  return lines.join("\n");
}
