import { chmodSync, copyFileSync, mkdirSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { withScratch } from "../scratch.ts";
import type { Chart } from "./chart.ts";

/** Copies what Helm would read, following links as Helm does. The copy holds no link and can be written to. */
export function copyChart(from: string, to: string, above: string[] = []): void {
  const real = realpathSync(from);
  if (above.includes(real)) throw new Failure(`${from} links to a folder that holds it`, "Remove that link.");
  const all = readdirSync(from);
  // Further down, these may be files that a template reads.
  const entries = all.includes("Chart.yaml") ? all.filter((name) => name !== ".git" && name !== "node_modules") : all;
  mkdirSync(to, { recursive: true });
  for (const name of entries) {
    const stats = statSync(join(from, name), { throwIfNoEntry: false });
    if (!stats)
      throw new Failure(`${join(from, name)} is a link to nothing`, "Remove the link, or restore what it points at.");
    if (stats.isDirectory()) copyChart(join(from, name), join(to, name), [...above, real]);
    if (!stats.isFile()) continue;
    copyFileSync(join(from, name), join(to, name));
    chmodSync(join(to, name), stats.mode | 0o200);
  }
}

/** A copy that Helm loads as it loads the chart, in a folder of this name. It exists only while `use` runs. */
export function withWorkingCopy<T>(chart: Chart, name: string, use: (copy: Chart) => Promise<T>): Promise<T> {
  return withScratch((scratch) => {
    const folder = join(scratch, /^\w[\w.-]*/.exec(name)?.[0] ?? "chart");
    copyChart(chart.folder, folder);
    // Helm loads every file of an archive.
    if (chart.archive) rmSync(join(folder, ".helmignore"), { force: true });
    return use({ ...chart, folder });
  });
}
