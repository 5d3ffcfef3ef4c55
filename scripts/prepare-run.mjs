import { ensureHelm } from "./helm-tools.mjs";
import { ensurePackages } from "./packages.mjs";

/**
 * Installs what is missing and builds the plugin.
 * @param {{ dev: boolean }} options
 * @returns {Promise<NodeJS.ProcessEnv>} the environment, with both Helms and without an ambient cluster
 */
export async function prepareRun({ dev }) {
  ensurePackages({ dev });
  await import("./build.mjs");
  try {
    return { ...process.env, HELM3: await ensureHelm(3), HELM4: await ensureHelm(4), KUBECONFIG: "/dev/null" };
  } catch (error) {
    console.error(`Error: ${error.message}`);
    process.exit(1);
  }
}
