// Usage: npm test [-- unit|cluster [VITEST ARGUMENTS]]
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inLab, succeeds, whyNoLab } from "./cluster.mjs";
import { installDeployers } from "./deployer-tools.mjs";
import { root } from "./packages.mjs";
import { prepareRun } from "./prepare-run.mjs";

const args = process.argv.slice(2);
const only = ["unit", "cluster"].includes(args[0]) ? args.shift() : undefined;
const env = await prepareRun({ dev: true });
const filters = args.length > 0 ? ["--passWithNoTests", ...args] : [];
const givenCluster = env.FINALIZER_GUARD_TEST_KUBECONFIG;
const outcomes = [];

/**
 * Runs one vitest project, and keeps its failures for the end: a log is often cut to its last lines.
 * @param {string} name
 * @param {string} project
 * @param {(vitest: string[]) => Promise<boolean>} run
 */
async function phase(name, project, run) {
  const folder = mkdtempSync(join(tmpdir(), "fg-failures-"));
  const file = join(folder, "failures");
  const reporters = ["default", ...(env.GITHUB_ACTIONS ? ["github-actions"] : []), "./scripts/failure-reporter.mjs"];
  const passed = await run([
    ...[process.execPath, join(root, "node_modules/vitest/vitest.mjs"), "run", `--project=${project}*`],
    ...reporters.map((reporter) => `--reporter=${reporter}`),
    `--outputFile=${file}`,
    ...filters,
  ]);
  const failures = existsSync(file) ? readFileSync(file, "utf8") : "  they did not run to their end\n";
  rmSync(folder, { recursive: true });
  outcomes.push({ passed, text: passed ? `${name}: passed\n` : `${name}: FAILED\n${failures}` });
}

/** Up to 1.32 a namespace's content is deleted in any order; later its pods go first. */
async function testsOnOlderKubernetes() {
  if (args.length > 0 || givenCluster || env.LAB_KUBERNETES || whyNoLab()) return;
  await phase("Tests on Kubernetes 1.30", "cluster", (vitest) => inLab([...vitest, "namespace-guard"], env, "1.30.3"));
}

/**
 * @param {string} tests
 * @param {string} obstacle
 * @param {string} remedy
 */
function didNotRun(tests, obstacle, remedy) {
  const bar = "!".repeat(100);
  outcomes.push({ passed: env.CI !== "true", text: `${bar}\n${tests} DID NOT RUN: ${obstacle}.\n${remedy}\n${bar}\n` });
}

async function clusterTests() {
  const noCluster = !givenCluster && whyNoLab();
  if (noCluster) {
    const remedy = "Set FINALIZER_GUARD_TEST_KUBECONFIG to the kubeconfig of a throwaway cluster, such as kind's.";
    return didNotRun("THE CLUSTER TESTS", noCluster, remedy);
  }
  const noDeployers = installDeployers();
  await phase("Cluster tests", "cluster", (vitest) => (givenCluster ? succeeds : inLab)(vitest, env));
  if (noDeployers)
    didNotRun("THE TESTS OF THE RECIPES", noDeployers, "Put micromamba on PATH, and let it reach conda-forge.");
}

if (only !== "cluster") await phase("Unit tests", "unit", (vitest) => succeeds(vitest, env));
if (only !== "unit") {
  await testsOnOlderKubernetes();
  await clusterTests();
}
console.log(`\n${outcomes.map(({ text }) => text).join("")}`);
process.exitCode = outcomes.every(({ passed }) => passed) ? 0 : 1;
