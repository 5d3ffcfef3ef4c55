import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} path */
function readJson(path) {
  try {
    return JSON.parse(readFileSync(join(root, path), "utf8"));
  } catch {
    return {};
  }
}

/**
 * Installs the locked packages, unless they are there already.
 * @param {{ dev: boolean }} options
 */
export function ensurePackages({ dev }) {
  const { dependencies, devDependencies } = readJson("package.json");
  const wanted = Object.entries({ ...dependencies, ...(dev && devDependencies) });
  if (wanted.every(([name, version]) => readJson(`node_modules/${name}/package.json`).version === version)) return;
  console.error("Installing npm packages...");
  const args = ["ci", "--ignore-scripts", "--no-audit", "--no-fund", dev ? "--include=dev" : "--omit=dev"];
  const { status, error } = spawnSync("npm", args, {
    cwd: root,
    stdio: ["ignore", 2, 2],
    shell: process.platform === "win32",
  });
  if (status === 0) return;
  console.error(`Error: npm ci failed in ${root}${error ? `: ${error.message}` : ""}`);
  console.error("Building from source needs npm and a registry. The release archive needs neither.");
  process.exit(1);
}
