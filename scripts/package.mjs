// Usage: npm run package [-- FOLDER]
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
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
} finally {
  rmSync(stage, { recursive: true });
}
