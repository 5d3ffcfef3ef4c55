import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Document, isCollection, isNode, type Node, parseDocument, stringify } from "yaml";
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
  const wanted = withLessons(parseConfig(before ?? ""), lessons, scope);
  const withLineEnds = (text: string): string => text.replaceAll("\n", lineEndOf(before));
  if (before === undefined || authorshipOf(before, configFile) === "ours")
    return { ...edit, after: readSeal(before ?? "", configFile).preamble + withLineEnds(configText(wanted)) };
  const mark = before.startsWith("\ufeff") ? "\ufeff" : "";
  const after = mark + withLineEnds(extended(withLineFeeds(before.slice(mark.length)), lessons, scope));
  if (isDeepStrictEqual(parseConfig(after), wanted)) return { ...edit, after };
  throw new Failure(
    `${configFile} has an alias or a merge key where the new entries belong, so it was not changed`,
    `Add them by hand:\n${stringify(withLessons({}, lessons, scope)).trimEnd()}`,
  );
}

function extended(text: string, lessons: Lessons, scope?: Scope): string {
  const document: Document = parseDocument(text, { version: "1.1" });
  // A key whose entries are all commented out is null, and holds those comments.
  const orEmpty = (node: unknown, empty: object): Node => {
    if (isCollection(node)) return node;
    const comments = isNode(node) ? [node.commentBefore, node.comment].filter(Boolean).join("\n") : "";
    return Object.assign(document.createNode(empty), { commentBefore: comments || undefined });
  };
  const append = (path: string[], entries: unknown[]): void => {
    for (const entry of entries) {
      document.contents = orEmpty(document.contents, {});
      for (const [index] of path.entries()) {
        const part = path.slice(0, index + 1);
        document.setIn(part, orEmpty(document.getIn(part, true), index === path.length - 1 ? [] : {}));
      }
      document.addIn(path, document.createNode(entry, { flow: Array.isArray(entry) }));
    }
  };
  append(["kinds", "add"], lessons.kinds);
  append(["carriers"], lessons.carriers);
  append(["order"], lessons.order);
  if (scope) document.set("scope", scope);
  const indentSeq = !/^( *)\w+: *\n\1- /m.test(text);
  return document.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: false });
}
