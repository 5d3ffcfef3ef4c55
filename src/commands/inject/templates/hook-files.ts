import { readdirSync } from "node:fs";
import { stringify } from "yaml";
import { hookFolder } from "../../../guard/names.ts";
import type { GuardValues } from "../../../guard/values.ts";
import { packaged } from "../../../package-root.ts";
import { withChecksumHeader } from "../edits/checksum.ts";
import type { Facts } from "./facts.ts";
import { asTemplateText, fill } from "./fill.ts";

/** The files of the hook, by their path in the chart. */
export function hookFiles(facts: Facts, defaults: GuardValues, chartName: string, engine: string): Map<string, string> {
  const data = {
    facts: asTemplateText(
      stringify(
        { ...facts, defaults },
        { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false, blockQuote: false },
      ).trimEnd(),
    ),
    covered: asTemplateText(JSON.stringify(Object.keys(facts.subcharts).map((path) => `${chartName}/${path}`))),
    engine: asTemplateText(engine),
    subscriptions: fill("olm/subscriptions.tpl", {}).trimEnd(),
  };
  const names = readdirSync(packaged("templates", "hook")).sort();
  return new Map(
    names.map((name) => [
      `${hookFolder}/${name}`,
      withChecksumHeader(fill(`hook/${name}`, data), (text) => `{{- /* ${text} */ -}}`),
    ]),
  );
}
