const { existsSync } = require("node:fs");
const { join } = require("node:path");
const bundle = require("./bundle.cjs");

const root = join(__dirname, "..");
const settingUp = process.argv[2] === "--set-up";
// An install from git is a plain clone, without the bundle. An archive has the bundle and no sources.
if ((settingUp || !existsSync(bundle.filename)) && existsSync(join(root, "src"))) {
  const built = require("node:child_process").spawnSync(process.execPath, [join(root, "scripts", "build.mjs")], {
    stdio: ["ignore", 2, 2],
  });
  if (built.status !== 0) process.exit(1);
} else if (settingUp) bundle.writeCodeCache();
if (!settingUp) bundle.run();
