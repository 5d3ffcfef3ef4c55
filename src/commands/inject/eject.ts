import { existsSync } from "node:fs";
import { join } from "node:path";
import { configFile } from "../../chart/config.ts";
import { readText } from "../../chart/files.ts";
import { Failure } from "../../failure.ts";
import { authorshipOf } from "../../guard/seal.ts";
import { changing } from "./edits/edits.ts";
import { type Conflict, type EditedPart, type Proposal, requireNoConflict } from "./edits/proposal.ts";
import { proposeDependency } from "./library/library-edits.ts";
import { proposeSchemaRemoval } from "./schema/schema-edits.ts";
import { injectedFiles } from "./templates/injected-files.ts";
import { editNotes } from "./templates/notes-line.ts";
import { findBlock, valuesFile, withoutBlock } from "./values/values-block.ts";

/** The edits that undo inject. It renders nothing, so it works on a broken chart too. */
export function planEjection(folder: string, force: boolean): Proposal[] {
  if (!existsSync(join(folder, "Chart.yaml")))
    throw new Failure(`there is no chart folder at ${folder}`, "Give the folder that holds Chart.yaml.");
  const edited = (yes: boolean, part: EditedPart): Conflict | undefined => (yes ? { type: "edited", part } : undefined);
  const proposals = [...injectedFiles(folder)].map(
    ([file, before]): Proposal => ({ file, before, conflict: edited(authorshipOf(before, file) === "edited", "file") }),
  );

  const values = readText(join(folder, valuesFile));
  const block = findBlock(values);
  if (values && block) {
    proposals.push({
      file: valuesFile,
      before: values,
      after: withoutBlock(values, block),
      conflict: edited(block.edited, "block"),
    });
  }

  proposals.push(...changing([proposeSchemaRemoval(folder), proposeDependency(folder, false).proposal]));

  // The configuration is meant to be edited and does no harm where it is, so an edited one just stays.
  const config = readText(join(folder, configFile));
  const authorship = authorshipOf(config ?? "", configFile);
  if (authorship === "ours" || (authorship === "edited" && force)) proposals.push({ file: configFile, before: config });
  if (!force) requireNoConflict(proposals);
  return [...proposals, ...changing([editNotes(folder, false)])];
}
