import { distinct } from "../collections.ts";
import { groupOf } from "../model/manifest.ts";
import type { ChartSource } from "./sources.ts";

// The two lines stand together, in either order. A version may be templated, as long as its group is not.
const pair = /^(apiVersion|kind): *["']?([\w./-]+).*\r?\n(?!\1)(?:apiVersion|kind): *["']?([\w./-]+)/gm;

/** The kinds that the templates spell out, whether or not the values render them. */
export function kindsWrittenIn(sources: ChartSource[]): { group: string; kind: string }[] {
  const texts = sources.flatMap(({ files }) =>
    [...files].flatMap(([file, read]) =>
      /^templates\/(?!_?finalizer-guard|tests\/).*\.(ya?ml|tpl)$/.test(file) ? read().toString("latin1") : [],
    ),
  );
  return distinct(
    texts.flatMap((text) =>
      [...text.matchAll(pair)].map(([, key, first = "", second = ""]) => {
        const [apiVersion, kind] = key === "kind" ? [second, first] : [first, second];
        return { group: groupOf({ apiVersion }), kind };
      }),
    ),
  );
}
