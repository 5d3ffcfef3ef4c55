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

async function clusterTests() {
  if (env.FINALIZER_GUARD_TEST_KUBECONFIG) return succeeds(vitest("cluster"), env);
  const obstacle = whyNoLab();
  if (!obstacle) {
    // Up to 1.32 a namespace's content is deleted in any order; later its pods go first.
    const older =
      args.length > 0 || env.LAB_KUBERNETES || (await inLab([...vitest("cluster"), "namespace-guard"], env, "1.30.3"));
    return (await inLab(vitest("cluster"), env)) && Boolean(older);
  }
  const bar = "!".repeat(100);
  console.error(`\n${bar}\nTHE CLUSTER TESTS DID NOT RUN: ${obstacle}.`);
  console.error(
    `Set FINALIZER_GUARD_TEST_KUBECONFIG to the kubeconfig of a throwaway cluster, such as kind's.\n${bar}`,
  );
  return env.CI !== "true";
}

const unit = only === "cluster" || (await succeeds(vitest("unit"), env));
const cluster = only === "unit" || (await clusterTests());
process.exitCode = unit && cluster ? 0 : 1;
