#!/usr/bin/env node
// Old versions of Node must be able to parse this file, so that they get to the message.
const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 5)) {
  console.error(`Error: finalizer-guard needs Node.js 20.5 or later, and this is ${process.versions.node}.`);
  console.error("Install a newer one from https://nodejs.org and run this again.");
  process.exit(1);
}

require("./start.cjs");
