import { cpSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { inSeconds, medians, plugin, report, reportRatio, timed } from "./measure.mjs";
import { charts, folder, large, seconds, small, template } from "./samples.mjs";

const lint = (...targets) => seconds([...plugin, "lint", ...targets], { exitCodes: [0, 2] });

const [empty, help] = await medians(15, [seconds([process.execPath, "-e", ""]), seconds([...plugin, "--help"])]);
report(
  "--help",
  inSeconds(help),
  inSeconds(empty),
  "an empty Node script",
  `${(help - empty).toFixed(2)} s more, at most 0.1`,
  help - empty <= 0.1,
);

async function measureLint(name, chart) {
  const [base, linted] = await medians(7, [seconds(template(chart)), lint(chart)]);
  const most = 2 * base + 0.25;
  report(
    `lint of ${name}`,
    inSeconds(linted),
    inSeconds(base),
    "helm template",
    `at most ${inSeconds(most)}`,
    linted <= most,
  );
}
for (const [name, chart] of charts) await measureLint(name, chart);

for (const [index, [name, chart]] of charts.entries()) {
  const guarded = join(folder, `guarded${index}`);
  cpSync(chart, guarded, { recursive: true });
  await timed([...plugin, "inject", guarded, "--force"]);
  // The difference is hardly more than the noise of one run, so it takes many.
  const [plain, withGuard] = await medians(61, [seconds(template(chart)), seconds(template(guarded))]);
  const most = plain + Math.max(0.25 * plain, 0.05);
  report(
    `helm template of ${name}, guarded`,
    inSeconds(withGuard),
    inSeconds(plain),
    "unguarded",
    `at most ${inSeconds(most)}`,
    withGuard <= most,
  );
  await measureLint(`${name}, guarded`, guarded);
}

const many = Array.from({ length: 16 }, (_, index) => join(folder, "many", `chart${index}`));
for (const chart of many) cpSync(small, chart, { recursive: true });
const inTurn = async () => {
  let sum = 0;
  for (const chart of many) sum += await seconds(template(chart))();
  return sum;
};
const [serial, parallel] = await medians(3, [inTurn, lint(join(folder, "many"))]);
reportRatio(`lint of 16 charts on ${availableParallelism()} cores`, parallel, "helm template in turn", serial, 1);

// Ten operators, each with its own group and CRDs, so that what grows with their product shows.
const { output } = await timed(template(large));
const meter = join(folder, "meter.cjs");
writeFileSync(meter, 'process.on("exit", () => console.log("METER", process.resourceUsage().maxRSS));');
async function inspectCopies(copies) {
  const file = join(folder, `${copies}.yaml`);
  writeFileSync(
    file,
    Array.from({ length: copies }, (_, index) => output.replace(/grafana-like|release-name/g, `project${index}`)).join(
      "\n",
    ),
  );
  const run = await timed([process.execPath, "-r", meter, plugin[1], "inspect", file]);
  return { seconds: run.seconds, mebibytes: Number(/METER (\d+)/.exec(run.output)[1]) / 1024 };
}
const [once, tenfold] = [await inspectCopies(1), await inspectCopies(10)];
reportRatio("inspect of 60 MB, ten operators", tenfold.seconds, "a tenth of it", once.seconds, 10);
const growth = tenfold.mebibytes / once.mebibytes;
report(
  "its peak memory",
  `${tenfold.mebibytes.toFixed(0)} MiB`,
  `${once.mebibytes.toFixed(0)} MiB`,
  "a tenth of it",
  `ratio ${growth.toFixed(2)}, at most 10`,
  growth <= 10,
);
