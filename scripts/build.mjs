import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { kubernetesFields } from "./kubernetes-fields.mjs";
import { licensesOf } from "./licenses.mjs";
import { ensurePackages, root } from "./packages.mjs";

ensurePackages({ dev: false });
const { build } = await import("esbuild");
const shared = { absWorkingDir: root, bundle: true, format: "esm", platform: "node", target: "node20", write: false };

const cli = await build({
  ...shared,
  entryPoints: { main: "src/cli/main.ts", assemble: "src/guard/library/assemble.ts" },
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

// Every guarded release stores this twice, as a template and rendered. A package stays an import, which a test refuses.
const engine = await build({
  ...shared,
  entryPoints: ["src/hook/main.ts"],
  packages: "external",
  minify: true,
  // Tools that read by lines give up at 64 KB.
  lineLimit: 8000,
  // A field without a value then costs no bytes.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
});

const dist = join(root, "dist");
const files = new Map([
  ...cli.outputFiles.map(({ path, text }) => [basename(path), text]),
  ["THIRD-PARTY-LICENSES.txt", licensesOf(Object.keys(cli.metafile.inputs))],
  ["kubernetes-fields.json", JSON.stringify(await kubernetesFields())],
  ["engine.mjs", engine.outputFiles[0].text],
]);
mkdirSync(dist, { recursive: true });
// The plugin may be running from this folder, so only what differs is replaced, each file in one step.
function replace(name, text) {
  const path = join(dist, name);
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}
for (const [name, text] of files) replace(name, text);
const { assembleLibrary, precompileChartTemplates } = await import(pathToFileURL(join(dist, "assemble.mjs")).href);
replace("chart-templates.cjs", precompileChartTemplates());
replace("_library.tpl", assembleLibrary(files.get("engine.mjs")));
for (const name of readdirSync(dist))
  if (name.endsWith(".mjs") && !files.has(name)) rmSync(join(dist, name), { force: true });
