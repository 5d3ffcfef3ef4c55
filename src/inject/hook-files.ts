import { readdirSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import type { Inventory } from "../analysis/inventory.ts";
import { listOf, parseLoosely } from "../analysis/manifests.ts";
import { kindsToDrain } from "../analysis/planning.ts";
import { isFolder } from "../chart/chart.ts";
import { readText } from "../chart/files.ts";
import { packaged } from "../package-root.ts";
import { hookFolder } from "./engine-script.ts";
import type { Facts } from "./facts.ts";
import { asTemplateText, fill } from "./fill.ts";
import { authorshipOf, sealFile } from "./seal.ts";
import type { GuardValues } from "./values-schema.ts";

/** The files of the hook, by their path in the chart. */
export function hookFiles(facts: Facts, defaults: GuardValues, covered: string[], engine: string): Map<string, string> {
  const data = {
    facts: asTemplateText(
      stringify(
        { ...facts, defaults },
        { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false, blockQuote: false },
      ).trimEnd(),
    ),
    covered: asTemplateText(JSON.stringify(covered)),
    engine: asTemplateText(engine),
  };
  const names = readdirSync(packaged("templates", "hook")).sort();
  return new Map(
    names.map((name) => [
      `${hookFolder}/${name}`,
      sealFile(fill(`hook/${name}`, data), (text) => `{{- /* ${text} */ -}}`),
    ]),
  );
}

/** The files in the hook's folder that some version of inject wrote, with their text. */
export function injectedFiles(folder: string): Map<string, string> {
  const names = isFolder(join(folder, hookFolder)) ? readdirSync(join(folder, hookFolder)).sort() : [];
  return new Map(
    names.flatMap((name): [string, string][] => {
      const file = `${hookFolder}/${name}`;
      const text =
        /\.(yaml|tpl)$/.test(name) && !isFolder(join(folder, file)) ? readText(join(folder, file)) : undefined;
      return text === undefined || authorshipOf(text, file) === "foreign" ? [] : [[file, text]];
    }),
  );
}

export function kindDrift(injected: Map<string, string>, inventory: Inventory): { added: string[]; removed: string[] } {
  const text = injected.get(`${hookFolder}/_chart.tpl`);
  if (text === undefined) return { added: [], removed: [] };
  const facts = parseLoosely(text.replace(/^\{\{.*$/gm, "")) as Partial<Facts> | undefined;
  const [had, has] = [listOf(facts?.plan?.kinds), kindsToDrain(inventory)].map((kinds) =>
    kinds.map(({ resource }) => resource),
  ) as [string[], string[]];
  return { added: has.filter((kind) => !had.includes(kind)), removed: had.filter((kind) => !has.includes(kind)) };
}
