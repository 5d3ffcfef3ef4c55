import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { licensesOf } from "./licenses.mjs";
import { ensurePackages, root } from "./packages.mjs";

ensurePackages({ dev: false });
const { build } = await import("esbuild");
const shared = { absWorkingDir: root, bundle: true, format: "esm", platform: "node", target: "node20", write: false };

const cli = await build({
  ...shared,
  entryPoints: ["src/cli/main.ts"],
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  splitting: true,
  // Less to parse at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  // The UMD builds of some packages load their parts in a way that cannot be bundled.
  mainFields: ["module", "main"],
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
});

// A package stays an import, which a test refuses.
const engine = await build({
  ...shared,
  entryPoints: ["src/hook/main.ts"],
  packages: "external",
  minify: true,
});

/**
 * Every guarded release stores the engine twice, as a template and rendered, and gzip does not find the repetition.
 * Node's own Brotli differs between its versions, and every build has to give the same bytes.
 */
function packed(source) {
  const { compress } = createRequire(import.meta.url)("brotli-wasm");
  const data = Buffer.from(compress(source, { quality: 11 })).toString("base64");
  return [
    'import { brotliDecompressSync } from "node:zlib";',
    `const source = brotliDecompressSync(Buffer.from("${data}", "base64"));`,
    'await import("data:text/javascript;base64," + source.toString("base64"));\n',
  ].join("\n");
}

const dist = join(root, "dist");
const files = new Map([
  ...cli.outputFiles.map(({ path, text }) => [basename(path), text]),
  ["THIRD-PARTY-LICENSES.txt", licensesOf(Object.keys(cli.metafile.inputs))],
  ["engine.mjs", engine.outputFiles[0].text],
  ["engine.packed.mjs", packed(engine.outputFiles[0].contents)],
]);
mkdirSync(dist, { recursive: true });
// The plugin may be running from this folder, so only what differs is replaced, each file in one step.
for (const [name, text] of files) {
  const path = join(dist, name);
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}
for (const name of readdirSync(dist))
  if (name.endsWith(".mjs") && !files.has(name)) rmSync(join(dist, name), { force: true });
