import { join } from "node:path";
import type { Chart } from "../../../chart/chart.ts";
import { readText } from "../../../chart/files.ts";
import { exitCodes, Failure } from "../../../failure.ts";
import { authorshipOf, lineEndOf, withLineFeeds } from "./checksum.ts";
import type { Edit } from "./edits.ts";

/** An edit, and why making it would lose someone's work, if it would. */
export interface Proposal extends Edit {
  conflict?: string;
}

export function requireNoConflict(proposals: Proposal[]): void {
  const conflicts = proposals.filter(({ conflict }) => conflict).map(({ file, conflict }) => `${file}: ${conflict}`);
  if (conflicts.length === 0) return;
  throw new Failure(
    `this would overwrite someone's work, so no file was changed\n${conflicts.join("\n")}`,
    "Move that work elsewhere, or give it up with --force.",
    exitCodes.refused,
  );
}

export function proposeFile({ folder }: Chart, file: string, text: string | undefined): Proposal {
  const before = readText(join(folder, file));
  if (before === undefined) return { file, after: text };
  if (withLineFeeds(before) === text) return { file, before, after: before };
  const conflict = { ours: undefined, edited: "it was edited", foreign: "inject did not write it" }[
    authorshipOf(before, file)
  ];
  return { file, before, after: text?.replaceAll("\n", lineEndOf(before)), conflict };
}
