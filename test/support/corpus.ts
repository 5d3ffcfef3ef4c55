import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

/** Labelled renders of other projects' charts, which are not ours to commit. docs/detection.md has the layout. */
export const corpusFolder = process.env.FINALIZER_GUARD_CORPUS;

export function corpus() {
  return readdirSync(corpusFolder)
    .filter((name) => existsSync(join(corpusFolder, name, "labels.json")))
    .map((name) => ({
      name,
      labels: JSON.parse(readFileSync(join(corpusFolder, name, "labels.json"), "utf8")),
      text: gunzipSync(readFileSync(join(corpusFolder, name, "rendered.yaml.gz"))).toString(),
    }));
}
