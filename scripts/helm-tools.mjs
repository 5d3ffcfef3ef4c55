import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "./packages.mjs";

export const toolsFolder = process.env.FINALIZER_GUARD_TOOLS || join(root, ".tools");

// The tests read a hook's log in Helm's output and rely on its clean-up after a failure, which takes 3.19.
const wanted = { 3: { version: "3.19.0", leastMinor: 19 }, 4: { version: "4.2.0", leastMinor: 0 } };

/**
 * The path of Helm 3 or 4: from PATH, else through micromamba, else from Helm's own downloads.
 * @param {3 | 4} major
 * @returns {Promise<string>}
 */
export async function ensureHelm(major) {
  const { version, leastMinor } = wanted[major];
  const folder = join(toolsFolder, `helm-${version}`);
  const installed = join(folder, "bin", "helm");
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((path) => [join(path, `helm${major}`), join(path, "helm")]);
  const found = [...onPath, installed].filter(existsSync).find((path) => {
    const match = /^v?(\d+)\.(\d+)/.exec(spawnSync(path, ["version", "--short"], { encoding: "utf8" }).stdout ?? "");
    return Number(match?.[1]) === major && Number(match?.[2]) >= leastMinor;
  });
  if (found) return found;
  console.error(`Installing Helm ${version} into ${folder}...`);
  const conda = spawnSync(
    "micromamba",
    ["create", "-qy", "-p", folder, "-c", "conda-forge", `kubernetes-helm=${version}`],
    { stdio: ["ignore", 2, 2] },
  );
  if (conda.status !== 0) await downloadHelm(version, folder);
  return installed;
}

/**
 * @param {string} version
 * @param {string} folder
 * @param {string} server
 */
export async function downloadHelm(version, folder, server = "https://get.helm.sh") {
  const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const url = `${server}/helm-v${version}-${platform}.tar.gz`;
  const [archive, sum] = await Promise.all([download(url), download(`${url}.sha256sum`)]);
  if (createHash("sha256").update(archive).digest("hex") !== sum.toString().split(/\s/)[0]) {
    throw new Error(`${url} does not match its checksum. Try again, or put Helm ${version} on PATH.`);
  }
  mkdirSync(join(folder, "bin"), { recursive: true });
  writeFileSync(join(folder, "helm.tar.gz"), archive);
  if (spawnSync("tar", ["-xzf", "helm.tar.gz"], { cwd: folder, stdio: "inherit" }).status !== 0)
    throw new Error(`cannot unpack ${url}`);
  renameSync(join(folder, platform, "helm"), join(folder, "bin", "helm"));
}

/** @param {string} url */
async function download(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(300_000) }).catch(() => undefined);
  if (!response?.ok) throw new Error(`cannot download ${url}. Put Helm on PATH, or install micromamba.`);
  return Buffer.from(await response.arrayBuffer());
}
