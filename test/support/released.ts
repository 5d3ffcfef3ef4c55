import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { read, root, scratch } from "./tools.ts";

/** What the released commit wrote. docs/development.md says how a later release gets a folder beside it. */
export const released = join(root, "test", "released", "49a3b35");

/** `guarded` or `unguarded`, as `chart` in a folder of its own, so that no result holds a path of this machine. */
export function releasedChart(which) {
  const cwd = scratch();
  cpSync(join(released, which), join(cwd, "chart"), { recursive: true });
  return { cwd, chart: join(cwd, "chart") };
}

/** The frozen file. While a release is being frozen, `text` becomes that file, but never replaces one. */
export function frozenText(file, text) {
  if (process.env.FINALIZER_GUARD_FREEZE) {
    mkdirSync(dirname(join(released, file)), { recursive: true });
    writeFileSync(join(released, file), text, { flag: "wx" });
  }
  return read(released, file);
}

export const frozen = (name, value) => JSON.parse(frozenText(`${name}.json`, `${JSON.stringify(value, null, 2)}\n`));

/** Keys that hold sentences for people. They may be reworded, so only their type is held. */
const sentences = /^(reasons?|message|remedy|summary|evidence|repair|remains|doubt|settle|holdsData)$/;

/** Where a program that was written against `was` would misread `now`. New keys are no break. */
export function breaks(was, now, path = "", worded = false) {
  const typeOf = (value) => (Array.isArray(value) ? "array" : value === null ? "null" : typeof value);
  const changed = [`${path}: was ${JSON.stringify(was)}, is ${JSON.stringify(now)}`];
  if (typeOf(was) !== typeOf(now)) return changed;
  if (typeof was === "string" && worded) return Boolean(was) === Boolean(now) ? [] : changed;
  if (Array.isArray(was)) {
    if (worded) return breaks(was[0], now[0], `${path}[0]`, true);
    if (was.length !== now.length) return changed;
    return was.flatMap((element, index) => breaks(element, now[index], `${path}[${index}]`));
  }
  if (typeOf(was) !== "object") return was === now ? [] : changed;
  return Object.entries(was).flatMap(([key, value]) => breaks(value, now[key], `${path}.${key}`, sentences.test(key)));
}

/** The breaks in a value, against what the release gave under that name. */
export const breaksIn = (name, value) => breaks(frozen(name, value), JSON.parse(JSON.stringify(value)), name);

/** The same for a command's exit code and its JSON. */
export const breaksInRun = (name, { exitCode, stdout }) =>
  breaksIn(`json/${name}`, { exitCode, stdout: JSON.parse(stdout) });
