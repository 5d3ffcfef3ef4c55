import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isFolder } from "../../../chart/chart.ts";
import { readText } from "../../../chart/files.ts";
import type { Inventory } from "../../../detect/inventory.ts";
import { kindsToDrain } from "../../../detect/planning.ts";
import { choicesIn } from "../../../guard/facts.ts";
import { hookFile, hookFolder, releasedFactsFile } from "../../../guard/names.ts";
import { authorshipOf } from "../../../guard/seal.ts";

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
  const decided = choicesIn(injected.get(hookFile) ?? injected.get(releasedFactsFile) ?? "");
  if (!decided) return { added: [], removed: [] };
  const [had, has] = [decided.plan.kinds, kindsToDrain(inventory)].map((kinds) =>
    kinds.map(({ resource }) => resource),
  ) as [string[], string[]];
  return { added: has.filter((kind) => !had.includes(kind)), removed: had.filter((kind) => !has.includes(kind)) };
}
