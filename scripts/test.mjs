// Usage: npm test [-- unit|cluster [VITEST ARGUMENTS]]
import { join } from "node:path";
import { inLab, succeeds, whyNoLab } from "./cluster.mjs";
import { root } from "./packages.mjs";
import { prepareRun } from "./prepare-run.mjs";

const args = process.argv.slice(2);
const only = ["unit", "cluster"].includes(args[0]) ? args.shift() : undefined;
const env = await prepareRun({ dev: true });
const filters = args.length > 0 ? ["--passWithNoTests", ...args] : [];
const vitest = (project) => [
  process.execPath,
  join(root, "node_modules/vitest/vitest.mjs"),
  "run",
  `--project=${project}*`,
  ...filters,
];

const givenCluster = env.FINALIZER_GUARD_TEST_KUBECONFIG;

/** Up to 1.32 a namespace's content is deleted in any order; later its pods go first. */
function testsOnOlderKubernetes() {
  const skipped = only === "unit" || args.length > 0 || givenCluster || env.LAB_KUBERNETES || whyNoLab();
  return skipped ? true : inLab([...vitest("cluster"), "namespace-guard"], env, "1.30.3");
}

function clusterTests() {
  if (givenCluster) return succeeds(vitest("cluster"), env);
  const obstacle = whyNoLab();
  if (!obstacle) return inLab(vitest("cluster"), env);
  const bar = "!".repeat(100);
  console.error(`\n${bar}\nTHE CLUSTER TESTS DID NOT RUN: ${obstacle}.`);
  console.error(
    `Set FINALIZER_GUARD_TEST_KUBECONFIG to the kubeconfig of a throwaway cluster, such as kind's.\n${bar}`,
  );
  return env.CI !== "true";
}

// The tests on the older cluster mostly wait, which leaves the cores to the unit tests.
const [unit, older] = await Promise.all([
  only === "cluster" || succeeds(vitest("unit"), env),
  testsOnOlderKubernetes(),
]);
const cluster = only === "unit" || (await clusterTests());
process.exitCode = unit && older && cluster ? 0 : 1;
