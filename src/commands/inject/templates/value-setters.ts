import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isFolder } from "../../../chart/chart.ts";
import { readText } from "../../../chart/files.ts";

const writesValues = /\bset\s+[$.]\s+"Values"|[mM]erge(Overwrite)?\s+\$?\.Values\s/;

/**
 * Helm renders a folder's files from Z to A, and some charts use a `zzz.yaml` to compute the values for the rest.
 * The guard's folder comes earlier still, so it has to run those itself, in Helm's order.
 */
export function valueSettersOf(folder: string, files: string[]): string[] {
  const templates = join(folder, "templates");
  const names = isFolder(templates) ? readdirSync(templates).filter((name) => /^[^_].*\.ya?ml$/.test(name)) : [];
  const own = files.filter((file) => file.startsWith("templates/"));
  return names
    .map((name) => `templates/${name}`)
    .filter(
      (file) =>
        own.length > 0 && own.every((other) => file > other) && writesValues.test(readText(join(folder, file)) ?? ""),
    )
    .sort()
    .reverse();
}
