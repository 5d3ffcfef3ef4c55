import { existsSync, readdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { resolve, sep } from "node:path";
import { type Chart, isFolder, openFolder } from "../../../chart/chart.ts";
import { copyChart } from "../../../chart/copy.ts";
import { exitCodes, Failure, messageOf } from "../../../failure.ts";
import { whileTemporary } from "../../../scratch.ts";

export interface Destination {
  path: string;
  /** The copy that is there now. */
  earlier?: Chart;
  shownAs: string;
}

/** Refuses a folder that may not be replaced. */
export function openDestination(chart: Chart, shownAs: string, force: boolean): Destination {
  const path = existsSync(shownAs) ? realpathSync(shownAs) : resolve(shownAs);
  requireFree(chart, path, shownAs, force);
  return { path, shownAs, earlier: existsSync(resolve(path, "Chart.yaml")) ? openFolder(path, shownAs) : undefined };
}

/** Lets `use` change a copy of the chart, which is removed afterwards unless it was put in place. */
export function withDraft<T>(
  chart: Chart,
  { path, shownAs: destination }: Destination,
  use: (draft: Chart) => Promise<T>,
): Promise<T> {
  // Beside the destination, so that paths saved relative to the copy hold there too.
  return whileTemporary(`${path}.finalizer-guard-${process.pid}`, (draft) => {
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
    return use(openFolder(draft, chart.shownAs));
  });
}

export function putInPlace(draft: Chart, { path }: Destination): void {
  rmSync(path, { recursive: true, force: true });
  renameSync(draft.folder, path);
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
      "Replace that whole folder with --force. The guard's settings in it are kept.",
      exitCodes.refused,
    );
}
