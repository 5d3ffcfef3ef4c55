import { createRequire } from "node:module";
import Handlebars from "handlebars/runtime.js";
import { packaged } from "../../package-root.ts";

let precompiled: Record<string, TemplateSpecification> | undefined;

/** Fills in a file of `templates/chart`. What is filled in is not escaped: callers quote it for where it lands. */
export function fill(file: string, data: object): string {
  precompiled ??= createRequire(import.meta.url)(packaged("dist", "chart-templates.cjs"));
  return Handlebars.template(precompiled?.[file] as TemplateSpecification)({ ...data, helmOpens: "{{" });
}

/** Text that a Go template prints as it is. */
export function asTemplateText(text: string): string {
  return text.replace(/\{{2,}/g, (braces) => `{{ "${braces}" }}`);
}
