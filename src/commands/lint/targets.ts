import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder } from "../../chart/chart.ts";

/** The charts that an argument means: itself, or all that lie below a folder. Subcharts go with their parent. */
export function targetsOf(reference: string): string[] {
  if (basename(reference) === "Chart.yaml") return [dirname(reference)];
  const found = isFolder(reference) ? chartsBelow(reference, true) : [];
  return found.length > 0 ? found : [reference];
}

function chartsBelow(folder: string, searchOn: boolean): string[] {
  if (existsSync(join(folder, "Chart.yaml"))) return [folder];
  const entries = searchOn ? readdirSync(folder, { withFileTypes: true }) : [];
  return (
    entries
      .filter((entry) => !entry.isFile() && !entry.name.startsWith(".") && entry.name !== "node_modules")
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      // A link may be a chart, but searching below one could run in a circle.
      .flatMap((entry) => chartsBelow(join(folder, entry.name), entry.isDirectory()))
  );
}
