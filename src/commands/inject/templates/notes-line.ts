import { join } from "node:path";
import { readText } from "../../../chart/files.ts";
import { lineEndOf } from "../edits/checksum.ts";
import type { Edit } from "../edits/edits.ts";

const notesFile = "templates/NOTES.txt";
const line = '{{ include (print .Template.BasePath "/finalizer-guard/_notes.tpl") . -}}';
const created = "{{/* Written by helm finalizer-guard inject */ -}}";

/** Only this file's text reaches whoever installs, so it is the place to say that the namespace guard is off. */
export function editNotes(folder: string, wanted: boolean): Edit {
  const before = readText(join(folder, notesFile));
  const unchanged = { file: notesFile, before, after: before };
  if (Boolean(before?.includes(line)) === wanted) return unchanged;
  if (wanted) return { ...unchanged, after: `${before ?? created}${line}${lineEndOf(before)}` };
  const rest = (before ?? "").replace(`${line}\r\n`, "").replace(`${line}\n`, "").replace(line, "");
  return { ...unchanged, after: rest === created ? undefined : rest.replace(created, "") };
}
