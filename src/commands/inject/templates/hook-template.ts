import type { Facts } from "../../../guard/facts.ts";
import { asTemplateText, fill } from "../../../guard/library/fill.ts";
import { libraryChartName } from "../../../guard/names.ts";
import { sealedTemplate } from "../../../guard/seal.ts";
import { yamlOf } from "./flow-yaml.ts";

/** The one template that a reviewer reads. It names its library by path, so that it never gets another chart's. */
export function hookTemplate(facts: Facts, chartName: string, vendored: boolean): string {
  const section = (depths: Partial<Record<keyof Facts, number>>): string =>
    Object.entries(depths)
      .map(([key, depth]) => [key, facts[key as keyof Facts], depth] as const)
      .filter(([, value]) => value !== undefined && (typeof value !== "object" || Object.keys(value).length > 0))
      .map(([key, value, depth]) => yamlOf({ [key]: value }, depth))
      .join("\n");
  const covered = Object.keys(facts.subcharts).map((path) => `${chartName}/${path}`);
  return sealedTemplate(
    fill("hook.yaml", {
      library: vendored
        ? '(print .Template.BasePath "/finalizer-guard/_library.tpl")'
        : `(print (dir .Template.BasePath) "/charts/${libraryChartName}/templates/_library.tpl")`,
      partial: Object.values(facts.kinds).every(({ role = "managed" }) => role !== "managed"),
      covered: covered.length > 0 && asTemplateText(JSON.stringify(covered)),
      format: section({ format: 0 }),
      kinds: section({ kinds: 2 }),
      carriers: section({ carriers: 1, possibleCarriers: 0 }),
      rights: Object.fromEntries(
        Object.entries(facts.rights).map(([place, rules]) => [place, yamlOf({ [place]: rules }, 1, "  ")]),
      ),
      unlisted: section({ unlisted: 0 }),
      templates: section({ templates: 2 }),
      operators: section({ operators: 1, otherWorkloads: 1, subcharts: 1, dormant: 0, firstWeight: 0 }),
      follows: section({ follows: 1 }),
      namespaceGuard: section({ namespaceGuard: 1 }),
      defaults: section({ defaults: 0, unset: 0, defaultOff: 0 }),
    }),
  );
}
