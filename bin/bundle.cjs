// Node 20 keeps no compiled code between runs, and compiling the bundle takes longer than Helm needs for a small chart.
const { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

const filename = join(__dirname, "..", "dist", "main.cjs");
// Not in dist, which is shipped.
const cacheFolder = join(__dirname, "..", ".code-cache");

function readBundle() {
  const text = readFileSync(filename, "utf8");
  // V8 would take the code of another bundle of the same length, or of another processor.
  const [, checksum] = /^\/\/ (\w+)/.exec(text);
  return {
    source: `(function (require, bundleUrl) {${text}\n})`,
    cacheFile: join(cacheFolder, [checksum, process.version, process.platform, process.arch].join("-")),
  };
}

/** Where there is no cache, or V8 refuses it, the bundle is compiled as any script is. */
function compile() {
  const { source, cacheFile } = readBundle();
  let cachedData;
  try {
    cachedData = readFileSync(cacheFile);
  } catch {}
  return new Script(source, { filename, cachedData });
}

function run() {
  compile().runInThisContext()(require, pathToFileURL(filename).href);
}

/** For the build and the plugin's install. No command writes here. */
function writeCodeCache() {
  const { source, cacheFile } = readBundle();
  const { setFlagsFromString } = require("node:v8");
  // Otherwise the cache would hold only the outermost function. It is valid for the flags that are set when it is made.
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  setFlagsFromString("--lazy");
  try {
    mkdirSync(cacheFolder, { recursive: true });
    writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
    renameSync(`${cacheFile}.${process.pid}`, cacheFile);
    for (const name of readdirSync(cacheFolder)) if (name !== basename(cacheFile)) rmSync(join(cacheFolder, name));
  } catch {
    // A folder that is read-only, or another build at the same time. The plugin works without the cache.
  }
}

module.exports = { filename, compile, run, writeCodeCache };
