// Usage: npm run bench [-- drain [1000] [kubectl] [10000] [memory] [idle]]
import { join } from "node:path";
import { inLab, whyNoLab } from "../scripts/cluster.mjs";
import { root } from "../scripts/packages.mjs";
import { prepareRun } from "../scripts/prepare-run.mjs";

const [, ...parts] = process.argv.slice(2);
const env = await prepareRun({ dev: false });
const obstacle = whyNoLab();
if (obstacle) console.error(`The drain cannot be measured here: ${obstacle}.`);
if (obstacle || !(await inLab([process.execPath, join(root, "bench", "drain.mjs"), ...parts], env)))
  process.exitCode = 1;
