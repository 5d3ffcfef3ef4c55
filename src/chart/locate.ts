import { existsSync, mkdirSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { Failure } from "../failure.ts";
import { type PullOptions, pull } from "../helm/pull.ts";
import { HelmError } from "../helm/run.ts";
import type { RenderOptions } from "../helm/template.ts";
import { type Chart, isFolder, openFolder } from "./chart.ts";
import { withScratch } from "./scratch.ts";

/** Where to get a chart, and what to render it with. */
export interface ChartOptions {
  pull: PullOptions;
  render: RenderOptions;
}

/** Opens a folder, a `.tgz` or anything that `helm pull` takes. What is no folder exists only while `use` runs. */
export async function withChart<T>(
  reference: string,
  options: PullOptions,
  use: (chart: Chart) => Promise<T>,
): Promise<T> {
  const remote =
    /^[a-z][a-z0-9+]*:\/\//.test(reference) ||
    options.repo ||
    (/^\w[\w.-]*\/\w[\w.-]*$/.test(reference) && !isAbsolute(reference));
  if (isFolder(reference) || !(existsSync(reference) || remote)) return use(openFolder(reference));
  return withScratch(async (scratch) => {
    const { unpack } = await import("./archive.ts");
    const downloads = join(scratch, "downloads");
    mkdirSync(downloads);
    unpack(existsSync(reference) ? reference : await download(reference, downloads, options), join(scratch, "chart"));
    return use(openFolder(join(scratch, "chart"), reference));
  });
}

async function download(reference: string, folder: string, options: PullOptions): Promise<string> {
  try {
    return await pull(reference, folder, options);
  } catch (error) {
    if (!(error instanceof HelmError)) throw error;
    throw new Failure(
      `there is no chart folder at ${reference}, and Helm cannot pull it: ${error.message}`,
      error.remedy,
    );
  }
}
