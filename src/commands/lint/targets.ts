import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { isFolder } from "../../chart/chart.ts";
import { unique, uniqueBy } from "../../collections.ts";
import { Failure } from "../../failure.ts";

/** What the arguments mean, each once. A folder means all charts below it, and subcharts go with their parent. */
export async function targetsOf(references: string[], exclude: string[] = []): Promise<string[]> {
  const found = uniqueBy((await Promise.all(references.map(meantBy))).flat(), (target) => resolve(target));
  const excluded = (await Promise.all(exclude.map((pattern) => excludedBy(pattern, found)))).flat();
  return found.filter((target) => !excluded.some((path) => (resolve(target) + sep).startsWith(resolve(path) + sep)));
}

async function meantBy(reference: string): Promise<string[]> {
  if (!isGlob(reference)) {
    if (basename(reference) === "Chart.yaml") return [dirname(reference)];
    const found = isFolder(reference) ? chartsBelow(reference, true) : [];
    return found.length > 0 ? found : [reference];
  }
  const paths = await matchesOf(reference, ".");
  const charts = paths.flatMap((path) => {
    if (basename(path) === "Chart.yaml") return dirname(path);
    return isFolder(path) ? chartsBelow(path, true) : [];
  });
  // `charts/*` also matches a README, and `charts/**` every template and subchart.
  const files = paths.filter((path) => (charts.length > 0 ? /\.tgz$/ : /\.(tgz|ya?ml|json)$/).test(path));
  const found = [...charts, ...files].filter(
    (path) => !charts.some((chart) => resolve(path).startsWith(resolve(chart, "charts") + sep)),
  );
  if (found.length > 0) return found;
  throw new Failure(
    `${reference} matches no chart`,
    `Write the pattern from ${process.cwd()}, with / between folders.`,
  );
}

/** A pattern with no slash is also a folder's name at any depth, as chart-testing's --excluded-charts is. */
async function excludedBy(pattern: string, targets: string[]): Promise<string[]> {
  const bases = unique([".", ...(pattern.includes("/") ? [] : targets.map((target) => dirname(resolve(target))))]);
  const paths = bases.map(async (base) =>
    (isGlob(pattern) ? await matchesOf(pattern, base) : [pattern]).map((path) => resolve(base, path)),
  );
  return pattern === "" ? [] : (await Promise.all(paths)).flat();
}

function isGlob(text: string): boolean {
  return /[*?[{]/.test(text) && !text.includes("://") && !existsSync(text);
}

async function matchesOf(pattern: string, cwd: string): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const paths = await glob(pattern, {
    cwd,
    absolute: isAbsolute(pattern),
    onlyFiles: false,
    expandDirectories: false,
    ignore: ["**/node_modules/**"],
  });
  return paths.map((path) => path.replace(/(?<=.)\/$/, "")).sort();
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
