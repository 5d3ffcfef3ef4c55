import { readFileSync } from "node:fs";
import { build, transform } from "esbuild";

/**
 * The script that every guarded chart carries, twice over in each release record. It keeps its names, its lines and
 * the names of its source files, and is otherwise set tight.
 * @param {import("esbuild").BuildOptions} shared
 * @param {string} entry
 */
export async function buildEngine(shared, entry) {
  const roomy = await bundle(shared, entry, false);
  return Buffer.byteLength(roomy) < 60_000 ? roomy : bundle(shared, entry, true);
}

/**
 * @param {import("esbuild").BuildOptions} shared
 * @param {string} entry
 * @param {boolean} minifySyntax joins statements, which saves a twentieth and is harder to read
 */
async function bundle(shared, entry, minifySyntax) {
  // Without this the bundle would keep every line break that the formatter made.
  const unwrap = async ({ path }) => {
    const options = {
      loader: "ts",
      minifyWhitespace: true,
      tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
    };
    return { contents: (await transform(readFileSync(path, "utf8"), options)).code };
  };
  const plugins = [{ name: "unwrap", setup: ({ onLoad }) => onLoad({ filter: /\.ts$/ }, unwrap) }];
  const { outputFiles } = await build({ ...shared, entryPoints: [entry], minifySyntax, plugins });
  const plain = outputFiles[0].text
    .replaceAll("/* @__PURE__ */ ", "")
    .replaceAll("Number.POSITIVE_INFINITY", "Infinity")
    .replace(/(?<=^ +(for \()?)const /gm, "let ");
  const tight = plain
    .replace(/^\/\/ src\/(.*)\.ts$/gm, "// $1")
    .replace(/(?<=[^\w")\]])![01]\b/g, (short) => String(short === "!0"))
    .replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2))
    .replace(/\{ (?!\{)/g, "{")
    .replace(/ \}/g, "}")
    .replace(/\b(if|for|while|catch) \(/g, "$1(")
    .replace(/\) \{$/gm, "){")
    .replace(/\((\w+)\) =>/g, "$1 =>")
    .replaceAll(" => ", "=>")
    .replace(/;(?=\n\s*[\w}]|\n\n)/g, "");
  const [before, after] = await Promise.all(
    [plain, tight].map((code) => transform(code, { minifyWhitespace: true, minifySyntax: true })),
  );
  if (before.code !== after.code) throw new Error("setting the engine tight changed its meaning");
  return tight;
}
