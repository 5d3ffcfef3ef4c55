import { join } from "node:path";
import { readText } from "../../../chart/files.ts";
import { lineEndOf, signature } from "../../../guard/seal.ts";
import type { Edit } from "../edits/edits.ts";

const notesFile = "templates/NOTES.txt";
const line = '{{ get . "FinalizerGuardNotice" -}}';
const releasedLine = '{{ include (print .Template.BasePath "/finalizer-guard/_notes.tpl") . -}}';
const created = `{{/* ${signature} */ -}}`;

/** Only this file's text reaches whoever installs, so it is the place to say that the namespace guard is off. */
export function editNotes(folder: string, wanted: boolean): Edit {
  const before = readText(join(folder, notesFile));
  const text = before?.replace(releasedLine, line);
  const edit = { file: notesFile, before, after: text };
  if (Boolean(text?.includes(line)) === wanted) return edit;
  if (wanted) return { ...edit, after: `${text ?? created}${line}${lineEndOf(text)}` };
  const rest = (text ?? "").replace(`${line}\r\n`, "").replace(`${line}\n`, "").replace(line, "");
  return { ...edit, after: rest === created ? undefined : rest.replace(created, "") };
}
