import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ensurePackages, root } from "./packages.mjs";

ensurePackages({ dev: false });
const { build } = await import("esbuild");
const shared = { absWorkingDir: root, bundle: true, format: "esm", platform: "node", target: "node20", write: false };

const engine = await build({ ...shared, entryPoints: ["src/hook/main.ts"], minifySyntax: true, legalComments: "none" });
// Every guarded chart carries this script. It keeps its names, its lines and the names of its source files.
const engineText = engine.outputFiles[0].text
  .replaceAll("/* @__PURE__ */ ", "")
  .replace(/^ +(\/\*\*.*\*\/|\/\/ .*)\n/gm, "")
  .replace(/(?<=[^\w")\]])![01]\b/g, (short) => String(short === "!0"))
  .replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2));

const cli = await build({
  ...shared,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  splitting: true,
  // The UMD builds of some packages load their parts in a way that cannot be bundled.
  mainFields: ["module", "main"],
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});

const dist = join(root, "dist");
const files = new Map([...cli.outputFiles.map(({ path, text }) => [basename(path), text]), ["engine.mjs", engineText]]);
mkdirSync(dist, { recursive: true });
// Each file is replaced in one step, since the plugin may be running from this folder.
for (const [name, text] of files) {
  writeFileSync(join(dist, `${name}.new`), text);
  renameSync(join(dist, `${name}.new`), join(dist, name));
}
for (const name of readdirSync(dist)) if (!files.has(name)) rmSync(join(dist, name), { recursive: true });
