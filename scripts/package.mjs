// Usage: npm run package [-- FOLDER]
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "./packages.mjs";

await import("./build.mjs");
const { create } = await import("tar");
const { version, files } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const content = [...files, "LICENSE", "README.md"];
const file = resolve(process.argv[2] ?? root, `finalizer-guard-${version}.tgz`);
const stage = mkdtempSync(join(tmpdir(), "finalizer-guard-package-"));

try {
  // Helm 3 wants plugin.yaml at the top of the archive, and Helm 4 inside a folder named after the plugin.
  for (const folder of [stage, join(stage, "finalizer-guard")]) {
    for (const name of content) cpSync(join(root, name), join(folder, name), { recursive: true });
  }
  // Each is named, because Helm 3 breaks on a "./" entry.
  await create({ file, cwd: stage, gzip: true, portable: true }, [...content, "finalizer-guard"]);
  console.log(file);

  const { libraryChartFiles, libraryChartName } = await import(pathToFileURL(join(root, "dist/assemble.mjs")).href);
  const library = Object.entries({ ...libraryChartFiles(), LICENSE: readFileSync(join(root, "LICENSE")) });
  for (const [name, text] of library) {
    mkdirSync(dirname(join(stage, libraryChartName, name)), { recursive: true });
    writeFileSync(join(stage, libraryChartName, name), text);
  }
  const chart = join(dirname(file), `${libraryChartName}-${version}.tgz`);
  // With no dates in it, the same sources give the same archive.
  await create(
    { file: chart, cwd: stage, gzip: true, portable: true, mtime: new Date(0) },
    library.map(([name]) => `${libraryChartName}/${name}`),
  );
  console.log(chart);
} finally {
  rmSync(stage, { recursive: true });
}
