import { join } from "node:path";
import { configFile } from "../../chart/config.ts";
import { readText } from "../../chart/files.ts";
import { authorshipOf } from "./edits/checksum.ts";
import { changing } from "./edits/edits.ts";
import type { Proposal } from "./edits/proposal.ts";
import { injectedFiles } from "./templates/injected-files.ts";
import { editNotes } from "./templates/notes-line.ts";
import { findEntry, schemaFile } from "./values/schema-entry.ts";
import { findBlock, valuesFile, withoutBlock } from "./values/values-block.ts";

/** The edits that undo inject. It renders nothing, so it works on a broken chart too. */
export function prepareEjection(folder: string, force: boolean): Proposal[] {
  const edited = (yes: boolean, what: string): string | undefined => (yes ? `${what} was edited` : undefined);
  const proposals = [...injectedFiles(folder)].map(
    ([file, before]): Proposal => ({ file, before, conflict: edited(authorshipOf(before, file) === "edited", "it") }),
  );

  const values = readText(join(folder, valuesFile));
  const block = findBlock(values);
  if (values && block) {
    proposals.push({
      file: valuesFile,
      before: values,
      after: withoutBlock(values, block),
      conflict: edited(block.edited, "its finalizerGuard block"),
    });
  }

  const schema = readText(join(folder, schemaFile));
  const entry = schema?.includes("finalizerGuard") ? findEntry(schema) : undefined;
  if (entry && entry.authorship !== "foreign") {
    proposals.push({
      file: schemaFile,
      before: schema,
      after: entry.removed,
      conflict: edited(entry.authorship === "edited", "its finalizerGuard entry"),
    });
  }

  // The configuration is meant to be edited and does no harm where it is, so an edited one just stays.
  const config = readText(join(folder, configFile));
  const authorship = authorshipOf(config ?? "", configFile);
  if (authorship === "ours" || (authorship === "edited" && force)) proposals.push({ file: configFile, before: config });
  return [...proposals, ...changing([editNotes(folder, false)])];
}
