import { createTwoFilesPatch } from "diff";
import { groupBy } from "../../../collections.ts";

/** One file's change. An absent text is an absent file. */
export interface Edit {
  /** Below the chart's folder, with forward slashes. */
  file: string;
  before?: string;
  after?: string;
}

export function changing<T extends Edit>(edits: T[]): T[] {
  return edits.filter(({ before, after }) => before !== after);
}

/** One edit for each file, with the effect of `first` and then `second`. */
export function inSequence(first: Edit[], second: Edit[]): Edit[] {
  return changing(
    [...groupBy([...first, ...second], ({ file }) => file)].map(([file, edits]) => ({
      file,
      before: edits[0]?.before,
      after: edits.at(-1)?.after,
    })),
  );
}

export function describeEdit({ file, before, after }: Edit): string {
  return `${before === undefined ? "create" : after === undefined ? "remove" : "update"} ${file}`;
}

export function diffOf({ file, before, after }: Edit): string {
  const [from, to] = [
    before === undefined ? "/dev/null" : `a/${file}`,
    after === undefined ? "/dev/null" : `b/${file}`,
  ];
  return createTwoFilesPatch(from, to, before ?? "", after ?? "").replace(/^=+\n/, "");
}
