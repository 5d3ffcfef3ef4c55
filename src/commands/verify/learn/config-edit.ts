import { join } from "node:path";
import { type Document, isCollection, parseDocument } from "yaml";
import type { Chart } from "../../../chart/chart.ts";
import { type Config, configFile, parseConfig } from "../../../chart/config.ts";
import { readText } from "../../../chart/files.ts";
import { Failure } from "../../../failure.ts";
import { authorshipOf, lineEndOf, readSeal, withLineFeeds } from "../../../guard/seal.ts";
import type { Scope } from "../../../model/plan.ts";
import { requireWritable } from "../../inject/edits/apply-edits.ts";
import type { Edit } from "../../inject/edits/edits.ts";
import { configText } from "../../inject/saved-config.ts";
import type { Lessons } from "./lessons.ts";

export function requireLearnable({ archive, folder, shownAs }: Chart): void {
  if (archive)
    throw new Failure(
      `--learn writes ${configFile} into a chart's folder, and ${shownAs} is none`,
      "Unpack the chart with `helm pull --untar` or `tar -xf`, and give that folder.",
    );
  requireWritable(folder, [{ file: configFile }]);
}

export function withLessons(config: Config, { kinds, carriers, order }: Lessons, scope?: Scope): Config {
  return {
    ...config,
    ...(scope && { scope }),
    ...(kinds.length > 0 && { kinds: { ...config.kinds, add: [...(config.kinds?.add ?? []), ...kinds] } }),
    ...(carriers.length > 0 && { carriers: [...(config.carriers ?? []), ...carriers] }),
    ...(order.length > 0 && { order: [...(config.order ?? []), ...order] }),
  };
}

/** Adds to the file as it is now. One that `inject` wrote stays `inject`'s, and an author's keeps its comments. */
export function configEdit(folder: string, lessons: Lessons, scope?: Scope): Edit {
  const before = readText(join(folder, configFile));
  const edit = { file: configFile, before };
  if (Object.values(lessons).every((list) => list.length === 0)) return { ...edit, after: before };
  const withLineEnds = (text: string): string => text.replaceAll("\n", lineEndOf(before));
  if (before === undefined || authorshipOf(before, configFile) === "ours") {
    const text = configText(withLessons(parseConfig(before ?? ""), lessons, scope));
    return { ...edit, after: readSeal(before ?? "", configFile).preamble + withLineEnds(text) };
  }
  const mark = before.startsWith("\ufeff") ? "\ufeff" : "";
  const document: Document = parseDocument(withLineFeeds(before.slice(mark.length)), { version: "1.1" });
  const append = (path: string[], entries: unknown[]): void => {
    if (entries.length === 0) return;
    // A key whose entries are all commented out is null.
    if (!isCollection(document.contents)) document.contents = document.createNode({});
    for (const [index] of path.entries()) {
      const part = path.slice(0, index + 1);
      if (!isCollection(document.getIn(part, true)))
        document.setIn(part, document.createNode(index === path.length - 1 ? [] : {}));
    }
    for (const entry of entries) document.addIn(path, document.createNode(entry, { flow: Array.isArray(entry) }));
  };
  append(["kinds", "add"], lessons.kinds);
  append(["carriers"], lessons.carriers);
  append(["order"], lessons.order);
  if (scope) document.set("scope", scope);
  const indentSeq = !/^(\s*)\w+:\s*\n\1- /m.test(withLineFeeds(before));
  return {
    ...edit,
    after: mark + withLineEnds(document.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: false })),
  };
}
