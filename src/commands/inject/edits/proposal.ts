import { join } from "node:path";
import type { Chart } from "../../../chart/chart.ts";
import { readText } from "../../../chart/files.ts";
import { exitCodes, Failure } from "../../../failure.ts";
import { lineEndOf, readSeal, withLineFeeds } from "../../../guard/seal.ts";
import type { Edit } from "./edits.ts";

/** A whole file, the block in values.yaml, or the entry in its schema. */
export type EditedPart = "file" | "block" | "entry";

export type Conflict =
  | { type: "edited"; part: EditedPart }
  | { type: "foreign" }
  /** The edited block has these values, and others are wished for. */
  | { type: "contradicted"; values: Record<string, unknown> };

export function describeConflict(conflict: Conflict): string {
  if (conflict.type === "foreign") return "inject did not write it";
  if (conflict.type === "contradicted")
    return `its finalizerGuard block was edited, and has ${describeValues(conflict.values)}`;
  return `${conflict.part === "file" ? "it" : `its finalizerGuard ${conflict.part}`} was edited`;
}

export function describeValues(values: Record<string, unknown>): string {
  return Object.entries(values)
    .map(([key, value]) => `${key} ${value}`)
    .join(" and ");
}

/** An edit, and why making it would lose someone's work, if it would. */
export interface Proposal extends Edit {
  conflict?: Conflict;
}

export function requireNoConflict(proposals: Proposal[]): void {
  const conflicts = proposals.flatMap(({ file, conflict }) =>
    conflict ? `${file}: ${describeConflict(conflict)}` : [],
  );
  if (conflicts.length === 0) return;
  throw new Failure(
    `this would overwrite someone's work, so no file was changed\n${conflicts.join("\n")}`,
    "Move those edits elsewhere, or overwrite them with --force.",
    exitCodes.refused,
  );
}

/** `text` starts with its seal. What stands above the seal in the file stays, and a new file gets `newPreamble`. */
export function proposeFile({ folder }: Chart, file: string, text: string | undefined, newPreamble = ""): Proposal {
  const before = readText(join(folder, file));
  if (before === undefined) return { file, after: text && withLineFeeds(newPreamble) + text };
  const { preamble, authorship } = readSeal(before, file);
  if (withLineFeeds(before.slice(preamble.length)) === text) return { file, before, after: before };
  const conflicts = {
    ours: undefined,
    edited: { type: "edited", part: "file" },
    foreign: { type: "foreign" },
  } as const;
  const after = text && preamble + text.replaceAll("\n", lineEndOf(before.slice(preamble.length)));
  return { file, before, after, conflict: conflicts[authorship] };
}
