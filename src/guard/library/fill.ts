import { readFileSync } from "node:fs";
import Handlebars from "handlebars/dist/cjs/handlebars.js";
import { packaged } from "../../package-root.ts";
import { withLineFeeds } from "../seal.ts";

/**
 * Fills in a file of `templates/`. Helm owns `{{ }}` there, so Handlebars' places are written `[[name]]`.
 * A line `[[! remark ]]` is for this project's maintainers and is left out, since every release stores the templates.
 * What is filled in is not escaped: callers quote it for where it lands.
 */
export function fill(file: string, data: object): string {
  const template = compiled.get(file) ?? compile(file);
  compiled.set(file, template);
  return template({ ...data, helmOpens: "{{" });
}

const compiled = new Map<string, ReturnType<typeof compile>>();

function compile(file: string): (data: object) => string {
  const source = withLineFeeds(readFileSync(packaged("templates", file), "utf8"));
  const forHandlebars = source
    .replace(/^ *\[\[!.*\]\]\n/gm, "")
    .replace(/\{\{|\[\[(#if [\w.]+|\/if|[\w.]+)\]\]/g, (_, place = "helmOpens") => `{{${place} }}`);
  return Handlebars.compile(forHandlebars, { noEscape: true, strict: true });
}

/** Text that a Go template prints as it is. */
export function asTemplateText(text: string): string {
  return text.replace(/\{{2,}/g, (braces) => `{{ "${braces}" }}`);
}
