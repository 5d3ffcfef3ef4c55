// Runs inside a lab of its own: see run.mjs.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { assembleLibrary } from "../dist/assemble.mjs";
import { root } from "../scripts/packages.mjs";
import { api, inParallel } from "./lab-api.mjs";
import { inSeconds, medians, plugin, report, reportRatio, timed } from "./measure.mjs";

const cwd = mkdtempSync(join(tmpdir(), "fg-bench-"));
process.on("exit", () => rmSync(cwd, { recursive: true }));
const helm = (...args) => timed([process.env.HELM4, "-n", "bench", ...args]);
const chart = join(cwd, "chart");
cpSync(join(root, "examples", "kiali-like"), chart, { recursive: true });
for (const file of ["api.mjs", "operator.mjs"]) cpSync(join(root, "bench", "pod", file), join(chart, "files", file));
await timed([...plugin, "inject", chart]);

const libraryPath = join(chart, "templates", "finalizer-guard", "_library.tpl");
const floor = join(root, "bench", "pod", "floor.mjs");
const scripts = {
  guard: readFileSync(join(root, "dist", "engine.mjs"), "utf8"),
  floor: (await build({ entryPoints: [floor], bundle: true, format: "esm", platform: "node", write: false }))
    .outputFiles[0].text,
  exit: "",
};
const meter = 'process.on("exit", () => console.log("METER", process.uptime(), process.resourceUsage().maxRSS));\n';

async function install(script) {
  writeFileSync(libraryPath, assembleLibrary(meter + scripts[script]));
  await helm("install", "rel", chart, "--create-namespace", "--set", "console=", "--wait");
}

async function fill(amount, bytes = 0) {
  const object = (name) => ({
    apiVersion: "kiali-like.example.com/v1",
    kind: "Console",
    metadata: { name, finalizers: ["kiali-like.example.com/finalizer"] },
    spec: { text: "x".repeat(bytes) },
  });
  await inParallel(
    Array.from({ length: amount }, (_, index) => `console-${index}`),
    (name) => api("POST", "", {}, object(name)),
  );
}

async function requireEmpty() {
  if (JSON.parse(await api("GET", "?limit=1")).items.length > 0) throw new Error("objects are left");
}

async function fromClient(amount, command) {
  await fill(amount);
  const { seconds } = await timed(command, { cwd });
  await requireEmpty();
  return seconds;
}

/** The seconds and the peak memory of the pod's process, and the seconds of the whole uninstall. */
async function inHook(script, amount, bytes, pauseMs = 0) {
  await install(script);
  await fill(amount, bytes);
  await sleep(pauseMs);
  const { output, seconds: whole } = await helm("uninstall", "rel");
  await requireEmpty();
  const [, seconds, kibibytes] = /METER ([\d.]+) (\d+)/.exec(output).map(Number);
  return { seconds, mebibytes: kibibytes / 1024, whole };
}

const parts = process.argv.slice(2);
const wanted = (part) => parts.length === 0 || parts.includes(part);
for (const [amount, rounds] of [
  [1000, 3],
  [2000, 3],
  [10_000, 1],
].filter(([amount]) => wanted(String(amount)))) {
  await install("guard");
  const [base, cli] = await medians(rounds, [
    () => fromClient(amount, [process.execPath, floor]),
    () => fromClient(amount, [...plugin, "drain", "rel", "-n", "bench"]),
  ]);
  reportRatio(`drain of ${amount} from the client`, cli, "the floor", base, 1.25);
  const kubectl =
    amount === 1000 &&
    wanted("kubectl") &&
    (await fromClient(amount, ["kubectl", "delete", "consoles", "--all", "-n", "bench"]));
  await helm("uninstall", "rel", "--no-hooks");
  const [podBase, hook] = await medians(
    rounds,
    ["floor", "guard"].map((script) => async () => (await inHook(script, amount)).seconds),
  );
  reportRatio(`drain of ${amount} in the hook`, hook, "the floor in that pod", podBase, 1.25);
  for (const [where, seconds] of kubectl
    ? [
        ["from the client", cli],
        ["in the hook", hook],
      ]
    : []) {
    report(
      `drain of ${amount} ${where}`,
      inSeconds(seconds),
      inSeconds(kubectl),
      "kubectl delete --all",
      `${(kubectl / seconds).toFixed(0)} times faster, at least 30`,
      kubectl / seconds >= 30,
    );
  }
}
if (wanted("memory")) {
  const { mebibytes } = await inHook("guard", 10_000, 10_000);
  report(
    "peak resident memory of the hook, 10000 of 10 KB",
    `${mebibytes.toFixed(0)} MiB`,
    "128 MiB",
    "its limit",
    "drained inside it",
    mebibytes <= 128,
  );
}
if (wanted("idle")) {
  // The kubelet looks at its containers once a second, and the install ends right after such a look. Without a pause
  // every uninstall would start at one point of that second, and a few milliseconds would count as none or a thousand.
  const pausesMs = [0, 100, 200, 300, 400, 500, 600, 700, 800, 900];
  const spread = (script, pauses) => async () => (await inHook(script, 0, 0, pauses.shift())).whole;
  const [base, guarded] = await medians(
    pausesMs.length,
    ["exit", "guard"].map((script) => spread(script, [...pausesMs])),
  );
  reportRatio("helm uninstall with nothing to drain", guarded, "a hook that exits at once", base, 1.25);
}
