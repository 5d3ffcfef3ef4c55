import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseLoosely } from "../helm/parse-manifests.ts";
import { isFolder } from "./chart.ts";

/** A chart or a subchart before rendering. Files are read when they are asked for. */
export interface ChartSource {
  /** What leads to its values from the top chart's: `sub.` for a subchart `sub`. */
  prefix: string;
  files: Map<string, () => Buffer>;
  dependencies: { name?: string; alias?: string; condition?: string }[];
}

const deepest = 8;

/** The chart and all its subcharts, packaged or not, once for each alias. */
export function sourcesOf(folder: string): Promise<ChartSource[]> {
  return withSubcharts(filesBelow(folder, ""), "", 0);
}

const parsed = new WeakMap<() => Buffer, Record<string, unknown>>();

/** Each file is parsed once, so the result must not be changed. */
export function readYaml({ files }: Pick<ChartSource, "files">, file: string): Record<string, unknown> {
  const read = files.get(file);
  if (read && !parsed.has(read)) parsed.set(read, Object(parseLoosely(read().toString())));
  return (read && parsed.get(read)) ?? {};
}

async function withSubcharts(files: ChartSource["files"], prefix: string, depth: number): Promise<ChartSource[]> {
  const listed =
    readYaml({ files }, "Chart.yaml").dependencies ?? readYaml({ files }, "requirements.yaml").dependencies;
  const dependencies: ChartSource["dependencies"] = Array.isArray(listed) ? listed.filter(Boolean) : [];
  const sources = [
    { prefix, dependencies, files: new Map([...files].filter(([file]) => !file.startsWith("charts/"))) },
  ];
  for (const [file, read] of depth < deepest ? files : []) {
    const folder = /^(charts\/[^/]+\/)Chart\.yaml$/.exec(file)?.[1];
    let inner: ChartSource["files"];
    if (folder)
      inner = new Map(
        [...files].flatMap(([path, load]) => (path.startsWith(folder) ? [[path.slice(folder.length), load]] : [])),
      );
    else if (/^charts\/[^/]+\.tgz$/.test(file))
      inner = new Map(
        [...(await import("./archive.ts")).readArchive(read(), file)].map(([path, bytes]) => [path, () => bytes]),
      );
    else continue;
    const name = String(readYaml({ files: inner }, "Chart.yaml").name);
    const aliases = dependencies.filter((dependency) => dependency.name === name).map(({ alias }) => alias ?? name);
    for (const alias of aliases.length > 0 ? aliases : [name])
      sources.push(...(await withSubcharts(inner, `${prefix}${alias}.`, depth + 1)));
  }
  return sources;
}

function filesBelow(root: string, folder: string): ChartSource["files"] {
  const entries = readdirSync(join(root, folder)).flatMap((name): [string, () => Buffer][] => {
    const path = folder + name;
    if (!isFolder(join(root, path))) return [[path, () => readFileSync(join(root, path))]];
    const wanted =
      /^(charts\/[^/]+\/)*((templates|crds)(\/|$)|charts(\/[^/]+)?$)/.test(path) &&
      path.split("/").length < 3 * deepest;
    return wanted ? [...filesBelow(root, `${path}/`)] : [];
  });
  return new Map(entries);
}
