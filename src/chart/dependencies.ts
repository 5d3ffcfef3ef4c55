import { resolve } from "node:path";
import { Failure } from "../failure.ts";
import { HelmError, helm } from "../helm/run.ts";
import { isFolder } from "./chart.ts";
import { sourcesOf } from "./sources.ts";

/** Fetches the dependencies that a chart lacks, one chart at a time: Helm's cache takes only one writer. */
export function dependencyUpdater(): (folder: string) => Promise<void> {
  let queue: Promise<unknown> = Promise.resolve();
  return (folder) => {
    const done = queue.then(() => update(folder, []));
    queue = done.catch(() => undefined);
    return done;
  };
}

async function update(folder: string, above: string[]): Promise<void> {
  if (above.includes(resolve(folder))) return;
  const sources = await sourcesOf(folder);
  const listed: { name?: string; alias?: string; repository?: unknown }[] = sources[0]?.dependencies ?? [];
  if (listed.every(({ name, alias }) => sources.some(({ prefix }) => prefix === `${alias ?? name}.`))) return;
  // Helm packs a local dependency as it finds it, without what that one lacks.
  for (const { repository } of listed) {
    const path = /^file:\/\/(.+)/.exec(String(repository))?.[1];
    if (path && isFolder(resolve(folder, path))) await update(resolve(folder, path), [...above, resolve(folder)]);
  }
  try {
    await helm(["dependency", "update", "--", folder], "Check the names, versions and repositories in its Chart.yaml.");
  } catch (error) {
    if (!(error instanceof HelmError)) throw error;
    throw new Failure(`cannot fetch the dependencies of ${folder}: ${error.message}`, error.remedy);
  }
}
