import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../failure.ts";
import { type PullOptions, pull } from "../helm/pull.ts";
import { HelmError } from "../helm/run.ts";
import type { RenderOptions } from "../helm/template.ts";
import { withScratch } from "../scratch.ts";
import { type Chart, isFolder, openFolder } from "./chart.ts";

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
  const pulled = isPulled(reference, options);
  if (!pulled && (isFolder(reference) || !existsSync(reference))) return use(openFolder(reference));
  return withScratch(async (scratch) => {
    const { unpack } = await import("./archive.ts");
    const downloads = join(scratch, "downloads");
    mkdirSync(downloads);
    const archive = pulled ? await download(reference, downloads, options) : reference;
    unpack(archive, join(scratch, "chart"));
    return use({ ...openFolder(join(scratch, "chart"), reference), archive });
  });
}

export function isPulled(reference: string, { repo, always }: PullOptions): boolean {
  const remote = /^([a-z][a-z0-9+]*:\/\/|\w[\w.-]*(\/\w[\w.-]*)+$)/.test(reference) || Boolean(repo);
  return always || (remote && !existsSync(reference));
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
