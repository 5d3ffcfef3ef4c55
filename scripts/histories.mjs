// Usage: npm run histories -- COUNT [FIRST_SEED]. See docs/development.md.
import { join } from "node:path";
import { readArguments } from "../test/histories/arguments.mjs";
import { inLab, succeeds, whyNoLab } from "./cluster.mjs";
import { root } from "./packages.mjs";
import { prepareRun } from "./prepare-run.mjs";

// A slip is reported before a lab is started.
readArguments();
const given = process.env.FINALIZER_GUARD_TEST_KUBECONFIG;
const obstacle = !given && whyNoLab();
if (obstacle) {
  console.error(`Error: ${obstacle}. Set FINALIZER_GUARD_TEST_KUBECONFIG to the kubeconfig of a throwaway cluster.`);
  process.exit(1);
}
const env = await prepareRun({ dev: false });
const command = [process.execPath, join(root, "test/histories/main.mjs"), ...process.argv.slice(2)];
process.exitCode = (await (given ? succeeds : inLab)(command, env)) ? 0 : 1;
