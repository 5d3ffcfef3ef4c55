import { readdirSync, readFileSync } from "node:fs";
import Handlebars from "handlebars/dist/cjs/handlebars.js";
import { packaged } from "../../package-root.ts";
import { withLineFeeds } from "../seal.ts";

const options = { noEscape: true, strict: true };

/**
 * A file of `templates/` in Handlebars' own syntax. Helm owns `{{ }}` there, so Handlebars' places are written `[[name]]`.
 * A line `[[! remark ]]` is for this project's maintainers and is left out, since every release stores the templates.
 */
function sourceOf(...path: string[]): string {
  return withLineFeeds(readFileSync(packaged("templates", ...path), "utf8"))
    .replace(/^ *\[\[!.*\]\]\n/gm, "")
    .replace(/\{\{|\[\[(#if [\w.]+|\/if|[\w.]+)\]\]/g, (_, place = "helmOpens") => `{{${place} }}`);
}

/** Fills in a file of `templates/library`. */
export function fillLibraryPart(file: string, data: object): string {
  return Handlebars.compile(sourceOf("library", file), options)({ ...data, helmOpens: "{{" });
}

/** The module that `fill` loads. Compiling takes longer than Helm's render, so the build does it. */
export function precompileChartTemplates(): string {
  const entries = readdirSync(packaged("templates", "chart"))
    .sort()
    .map((file) => `${JSON.stringify(file)}: ${Handlebars.precompile(sourceOf("chart", file), options)}`);
  return `module.exports = {\n${entries.join(",\n")}\n};\n`;
}
