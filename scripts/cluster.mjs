import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "./packages.mjs";

const lab = join(root, "test", "lab", "lab");

/**
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<boolean>} whether it succeeded
 */
export async function succeeds([program, ...args], env) {
  const [code] = await once(spawn(program, args, { cwd: root, env, stdio: "inherit" }), "exit");
  return code === 0;
}

/** Why this machine cannot run the lab, if it cannot. */
export function whyNoLab() {
  if (process.platform !== "linux" || !existsSync("/etc/debian_version")) return "the lab needs Debian";
  if (process.getuid?.() !== 0) return "the lab needs root";
  if (spawnSync("micromamba", ["--version"]).status !== 0) return "the lab needs micromamba";
  return spawnSync("unshare", ["--net", "--mount", "true"]).status === 0
    ? undefined
    : "the lab needs network namespaces";
}

/**
 * Runs a command against a lab of its own, and ends that lab whatever happens.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} baseEnv
 * @param {string} [kubernetes]
 */
export async function inLab(command, baseEnv, kubernetes) {
  const folder = mkdtempSync(join(tmpdir(), "fg-lab-"));
  const env = {
    ...baseEnv,
    ...(kubernetes && { LAB_KUBERNETES: kubernetes }),
    LAB_DIR: folder,
    FINALIZER_GUARD_TEST_KUBECONFIG: join(folder, "kubeconfig"),
  };
  const down = () => spawnSync("bash", [lab, "down"], { env, stdio: "inherit" });
  const interrupted = () => {
    down();
    process.exit(130);
  };
  process.once("SIGINT", interrupted).once("SIGTERM", interrupted);
  try {
    return (await succeeds(["bash", lab, "up"], env)) && (await succeeds(["bash", lab, "run", ...command], env));
  } finally {
    process.off("SIGINT", interrupted).off("SIGTERM", interrupted);
    down();
  }
}
