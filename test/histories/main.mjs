// Started by scripts/histories.mjs, which provides the cluster and both Helms.
import { readArguments } from "./arguments.mjs";
import { plainOutcome } from "./oracle.mjs";
import { Programs } from "./programs.mjs";
import { printFailure, summarize } from "./report.mjs";
import { shortened, trial } from "./trial.mjs";

const { histories, jobs, attempts } = readArguments();

async function inParallel(items, work) {
  const queue = items.values();
  await Promise.all(
    Array.from({ length: jobs }, async () => {
      for (const item of queue) await work(item);
    }),
  );
}

const secondsSince = (start) => Math.round((performance.now() - start) / 1000);
const programs = new Programs();
const results = [];
await inParallel(histories, async (history) => {
  const start = performance.now();
  const result = await trial(programs, history);
  results.push(result);
  const { plays, violations } = result;
  const words = [
    `${results.length}/${histories.length} seed ${history.seed}, Helm ${history.major}, ${secondsSince(start)} s`,
    ...(plays ? [`${plays.guarded.by}: ${plays.guarded.ending}`, `plain Helm: ${plainOutcome(plays)}`] : []),
    ...violations.map(({ rule }) => rule.toUpperCase()),
  ];
  console.error(words.join("; "));
});
console.log(`\n${summarize(results)}\nSeconds: ${secondsSince(0)}`);

const failures = results.filter(({ violations }) => violations.length > 0);
await inParallel(failures, async (failure) => {
  console.log(`\n${printFailure(await shortened(programs, failure, attempts))}`);
});
programs.remove();
process.exitCode = failures.length > 0 ? 1 : 0;
