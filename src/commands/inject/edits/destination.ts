import { existsSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { resolve, sep } from "node:path";
import { type Chart, isFolder, openFolder } from "../../../chart/chart.ts";
import { copyChart } from "../../../chart/scratch.ts";
import { exitCodes, Failure, messageOf } from "../../../failure.ts";

/** Lets `guard` change a copy of the chart, which takes the destination's place only if that succeeds. */
export async function intoDestination<T>(
  chart: Chart,
  destination: string,
  force: boolean,
  guard: (copy: Chart) => Promise<T>,
): Promise<T> {
  const target = existsSync(destination) ? realpathSync(destination) : resolve(destination);
  requireFree(chart, target, destination, force);
  // Beside the destination, so that paths saved relative to the copy hold there too.
  const draft = `${target}.finalizer-guard-${process.pid}`;
  try {
    try {
      copyChart(chart.folder, draft);
    } catch (error) {
      throw error instanceof Failure
        ? error
        : new Failure(
            `cannot write to ${destination}: ${messageOf(error)}`,
            "Choose a destination that can be written to.",
          );
    }
    const result = await guard(openFolder(draft, chart.shownAs));
    rmSync(target, { recursive: true, force: true });
    renameSync(draft, target);
    return result;
  } finally {
    if (existsSync(draft)) rmSync(draft, { recursive: true });
  }
}

function requireFree(chart: Chart, target: string, destination: string, force: boolean): void {
  const [source, goal] = [realpathSync(chart.folder) + sep, target + sep];
  if (source.startsWith(goal) || goal.startsWith(source)) {
    throw new Failure(
      `${destination} and the chart lie inside one another`,
      "Choose a new folder elsewhere, or leave --destination out.",
    );
  }
  if (!existsSync(target) || (isFolder(target) && readdirSync(target).length === 0)) return;
  // --force replaces a whole folder, so it must be an earlier copy of this very chart.
  const earlierCopy =
    existsSync(resolve(target, "Chart.yaml")) &&
    !existsSync(resolve(target, ".git")) &&
    openFolder(target).name === chart.name;
  if (!earlierCopy)
    throw new Failure(
      `${destination} exists, and is no copy of ${chart.name}`,
      "Choose a new or an empty folder.",
      exitCodes.refused,
    );
  if (!force)
    throw new Failure(
      `${destination} already holds ${chart.name}`,
      "Replace that whole folder with --force.",
      exitCodes.refused,
    );
}
