import type { ChartSource } from "../../../chart/sources.ts";
import { splitResource } from "../../../model/kube-object.ts";

const writesValues = /\bset\s+\(?[$.]|[mM]erge(Overwrite)?\s+\$?\.Values\b/;
const silentAction = /\{\{-?\s*(\/\*[\s\S]*?\*\/|(if|else|end|range|with)\b[^}]*|\$\w+\s*:?=[^}]*)\s*-?\}\}/g;

/** `charts/a/charts/b/` for the values' prefix `a.b.`. */
export function folderOf({ prefix }: ChartSource): string {
  return prefix.replace(/([^.]+)\./g, "charts/$1/");
}

/**
 * The templates that the guard renders to learn what a revision holds: all but those that plainly hold only kinds which
 * are of no concern to it.
 */
export function templateFilesOf(sources: ChartSource[], resources: string[]): string[] {
  const plurals = resources.map((resource) => splitResource(resource).plural);
  const matters = (kind: string): boolean => {
    const name = kind.toLowerCase();
    return (
      /list$/.test(name) ||
      [name, `${name}s`, `${name}es`, name.replace(/y$/, "ies")].some((word) => plurals.includes(word))
    );
  };
  const mayMatter = (document: string): boolean => {
    const kinds = [...document.matchAll(/^kind:(.*)$/gm)].map(
      ([, kind = ""]) => /^ *["']?(\w+)["']?\s*$/.exec(kind)?.[1],
    );
    if (kinds.some((kind) => !kind || matters(kind))) return true;
    const printed = document.replace(silentAction, "");
    // An action at the start of a line can bring whole documents.
    return /^[^\s#\w]/m.test(printed) || (kinds.length === 0 && /^\s*[^\s#]/m.test(printed));
  };
  return sources.flatMap((source) =>
    [...source.files].flatMap(([file, read]) => {
      if (!/^templates\/(?!finalizer-guard\/)(.*\/)?[^_/][^/]*$/.test(file) || file.endsWith("NOTES.txt")) return [];
      const text = read().toString("latin1");
      return writesValues.test(text) || text.split(/^---/m).some(mayMatter) ? [folderOf(source) + file] : [];
    }),
  );
}
