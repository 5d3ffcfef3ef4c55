#!/usr/bin/env node
// Old versions of Node must be able to parse this file, so that they get to the message.
const { existsSync } = require("fs");
const { join } = require("path");

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 5)) {
  console.error(`Error: finalizer-guard needs Node.js 20.5 or later, and this is ${process.versions.node}.`);
  console.error("Install a newer one from https://nodejs.org and run this again.");
  process.exit(1);
}

const root = join(__dirname, "..");
const settingUp = process.argv[2] === "--set-up";
// An install from git is a plain clone, without the bundle. An archive has the bundle and no sources.
if ((settingUp || !existsSync(join(root, "dist", "main.mjs"))) && existsSync(join(root, "src"))) {
  const built = require("child_process").spawnSync(process.execPath, [join(root, "scripts", "build.mjs")], {
    stdio: ["ignore", 2, 2],
  });
  if (built.status !== 0) process.exit(1);
}
if (!settingUp) require("./start.cjs");
