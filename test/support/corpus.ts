import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";

const above = dirname(join(import.meta.dirname, "..", ".."));

/** Labelled renders of other projects' charts, which are not ours to commit. docs/detection.md has the layout. */
export const corpusFolder =
  process.env.FINALIZER_GUARD_CORPUS ??
  readdirSync(above)
    .map((name) => join(above, name, "corpus"))
    .find((folder) => existsSync(join(folder, "kiali-operator", "labels.json")));

export function corpus() {
  return readdirSync(corpusFolder)
    .filter((name) => existsSync(join(corpusFolder, name, "labels.json")))
    .map((name) => ({
      name,
      labels: JSON.parse(readFileSync(join(corpusFolder, name, "labels.json"), "utf8")),
      text: gunzipSync(readFileSync(join(corpusFolder, name, "rendered.yaml.gz"))).toString(),
    }));
}
