import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../scripts/packages.mjs";
import { inSeconds, medians, plugin, report, reportRatio, timed } from "./measure.mjs";

const folder = mkdtempSync(join(tmpdir(), "fg-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const seconds = (command, options) => async () => (await timed(command, options)).seconds;
const lint = (...targets) => seconds([...plugin, "lint", ...targets], { exitCodes: [0, 2] });
const template = (chart) => [process.env.HELM4, "template", chart, "--include-crds", "--kube-version", "1.34.0"];

/** The Grafana-like example with 22 more CRDs of 260 KB each, as dense with descriptions as real ones. */
function largeChart(name) {
  const chart = join(folder, name);
  cpSync(join(root, "examples", "grafana-like"), chart, { recursive: true });
  const field = (index) => [
    `field${index}:`,
    "  description: |-",
    ...Array(3).fill("    What this field means, at the length that generated schemas have."),
    "  type: string",
  ];
  const fields = Array.from({ length: 760 }, (_, index) =>
    field(index)
      .map((line) => `${" ".repeat(16)}${line}\n`)
      .join(""),
  ).join("");
  const dashboards = readFileSync(join(chart, "crds", "dashboards.yaml"), "utf8").replace(
    /^ {16}protected:/m,
    (line) => fields + line,
  );
  for (let index = 0; index < 22; index++) {
    writeFileSync(
      join(chart, "crds", `kind${index}.yaml`),
      dashboards.replaceAll("dashboards", `kind${index}s`).replace("Dashboard", `Kind${index}`),
    );
  }
  return chart;
}

const [empty, help] = await medians(15, [seconds([process.execPath, "-e", ""]), seconds([...plugin, "--help"])]);
report(
  "--help",
  inSeconds(help),
  inSeconds(empty),
  "an empty Node script",
  `${(help - empty).toFixed(2)} s more, at most 0.1`,
  help - empty <= 0.1,
);

const small = join(root, "examples", "kiali-like");
const large = largeChart("large");
const charts = [
  ["a small chart", small],
  ["a chart of 6 MB", large],
  ...process.argv.slice(2).map((path) => [path, path]),
];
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

// Helm's own install is left out: in its place, a script ends at once.
const untilHelm = join(folder, "until-helm");
writeFileSync(untilHelm, `#!/bin/sh\n[ "$1" = install ] || exec "$HELM4" "$@"\n`, { mode: 0o755 });
for (const [name, chart] of charts) {
  const install = seconds([...plugin, "install", "demo", chart], { env: { HELM_BIN: untilHelm } });
  const [base, prepared] = await medians(7, [seconds(template(chart)), install]);
  const most = 2 * base + 0.5;
  report(
    `install of ${name}, until Helm`,
    inSeconds(prepared),
    inSeconds(base),
    "helm template",
    `at most ${inSeconds(most)}`,
    prepared <= most,
  );
}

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
