// Usage: npm run bench [-- charts [CHART...] | install [CHART...] | drain [1000] [2000] [kubectl] [10000] [memory] [idle] | requests | audit]
import { join } from "node:path";
import { inLab, succeeds, whyNoLab } from "../scripts/cluster.mjs";
import { root } from "../scripts/packages.mjs";
import { prepareRun } from "../scripts/prepare-run.mjs";

const [only, ...parts] = process.argv.slice(2);
const env = await prepareRun({ dev: false });
const command = (name) => [process.execPath, join(root, "bench", `${name}.mjs`), ...parts];

const isWanted = (name) => only === undefined || only === name;
for (const name of ["charts", "install"].filter(isWanted))
  if (!(await succeeds(command(name), env))) process.exitCode = 1;
for (const name of ["drain", "requests", "audit"].filter(isWanted)) {
  const obstacle = whyNoLab();
  if (obstacle) console.error(`The ${name} cannot be measured here: ${obstacle}.`);
  if (obstacle || !(await inLab(command(name), env))) process.exitCode = 1;
}
