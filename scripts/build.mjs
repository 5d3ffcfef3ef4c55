import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeCodeCache } from "../bin/bundle.cjs";
import { kubernetesFields } from "./kubernetes-fields.mjs";
import { licensesOf } from "./licenses.mjs";
import { ensurePackages, root } from "./packages.mjs";

ensurePackages({ dev: false });
const { build } = await import("esbuild");
const shared = { absWorkingDir: root, bundle: true, format: "esm", platform: "node", target: "node20", write: false };

// The UMD builds of some packages load their parts in a way that cannot be bundled.
const mainFields = ["module", "main"];

// One script, since V8 can cache its code and Node 20 not that of modules. What `import()` names still runs only when asked for.
const cli = await build({
  ...shared,
  entryPoints: ["src/cli/main.ts"],
  format: "cjs",
  supported: { "dynamic-import": false },
  // bin/bundle.cjs passes it in.
  define: { "import.meta.url": "bundleUrl" },
  // Less to read at each start. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  metafile: true,
  mainFields,
});

const assemble = await build({
  ...shared,
  entryPoints: ["src/guard/library/assemble.ts"],
  minify: true,
  metafile: true,
  mainFields,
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
const main = cli.outputFiles[0].text;
const files = new Map([
  ["main.cjs", `// ${createHash("sha256").update(main).digest("hex").slice(0, 16)}\n${main}`],
  ["assemble.mjs", assemble.outputFiles[0].text],
  ["THIRD-PARTY-LICENSES.txt", licensesOf(Object.keys({ ...cli.metafile.inputs, ...assemble.metafile.inputs }))],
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
writeCodeCache();
