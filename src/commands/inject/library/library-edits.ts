import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { version } from "../../../../package.json";
import { readText } from "../../../chart/files.ts";
import { Failure } from "../../../failure.ts";
import { comparedToPlugin, libraryChartFiles } from "../../../guard/library/library.ts";
import { libraryChartName, libraryFile } from "../../../guard/names.ts";
import { LaterVersion, readSeal } from "../../../guard/seal.ts";
import type { Proposal } from "../edits/proposal.ts";
import { chartFile, type Dependency, dependencyIn, withDependency } from "./dependency.ts";

/** The version of the library that the chart has, vendored or as a dependency. */
export function libraryVersionIn(folder: string): string | undefined {
  const { tag } = readSeal(readText(join(folder, libraryFile)) ?? "", libraryFile);
  return /version=(\S+)/.exec(tag)?.[1] ?? dependencyIn(readText(join(folder, chartFile)) ?? "")?.version;
}

/** A later version may have mended a fault, so not even --force goes back. */
export function requireNoDowngrade(folder: string, changes: Proposal[]): void {
  const present = libraryVersionIn(folder);
  if (changes.length > 0 && comparedToPlugin(present) === "newer") throw new LaterVersion("the chart's guard", present);
}

/** `wish` is the library chart's repository, or false to vendor the library. With no wish the chart keeps its way. */
export function proposeDependency(
  folder: string,
  wish: string | false | undefined,
): { proposal: Proposal; dependency?: Dependency } {
  if (typeof wish === "string" && !/^(\w+:\/\/|@|alias:)\S/.test(wish))
    throw new Failure(
      `--library ${JSON.stringify(wish)} is no chart repository`,
      "Give one as Chart.yaml takes it: https://HOST/PATH, oci://HOST/PATH, file://FOLDER or @NAME.",
    );
  const before = readText(join(folder, chartFile)) ?? "";
  const present = dependencyIn(before);
  const repository = wish === false ? undefined : (wish ?? present?.repository);
  // A range, or a later version, is the chart's choice.
  const stands = present?.version && comparedToPlugin(present.version) !== "older";
  const dependency = repository === undefined ? undefined : { version: stands ? present.version : version, repository };
  return { proposal: { file: chartFile, before, after: withDependency(before, dependency) }, dependency };
}

/** Stands in for `helm dependency update` in a working copy, so that inject needs no repository. */
export function provideLibraryChart(copy: string): void {
  const charts = join(copy, "charts");
  for (const name of existsSync(charts) ? readdirSync(charts) : [])
    if (new RegExp(`^${libraryChartName}(-\\d.*\\.tgz)?$`).test(name)) rmSync(join(charts, name), { recursive: true });
  if (!dependencyIn(readText(join(copy, chartFile)) ?? "")) return;
  for (const [file, text] of Object.entries(libraryChartFiles())) {
    mkdirSync(dirname(join(charts, libraryChartName, file)), { recursive: true });
    writeFileSync(join(charts, libraryChartName, file), text);
  }
}
