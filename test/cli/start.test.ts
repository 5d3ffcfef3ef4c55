import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit, ok, read, root, run, scratch, write } from "../support/tools.ts";

const { version } = JSON.parse(read(root, "package.json"));

/** The plugin as its archive has it. */
function unpacked() {
  const folder = scratch();
  for (const name of ["bin", "dist", "plugin.yaml"]) cpSync(join(root, name), join(folder, name), { recursive: true });
  const start = async (flag) =>
    (await ok(run(process.execPath, [join(folder, "bin/finalizer-guard.cjs"), flag]))).stdout;
  return { folder, start, cache: join(folder, ".code-cache") };
}

async function takesCache(folder) {
  const asked = 'require("./bin/bundle.cjs").compile().cachedDataRejected === false';
  return (await ok(run(process.execPath, ["-p", `String(${asked})`], { cwd: folder }))).stdout === "true";
}

test("the build leaves compiled code that V8 takes", async () => {
  expect(await takesCache(root)).toBe(true);
});

test("the install compiles every function, and a command writes nothing", async () => {
  const { folder, start, cache } = unpacked();
  expect([await start("--version"), existsSync(cache), await takesCache(folder)]).toEqual([version, false, false]);
  await start("--set-up");
  expect([await start("--version"), await takesCache(folder)]).toEqual([version, true]);
  // The outermost function alone is a fraction of the source.
  expect(read(cache, readdirSync(cache)[0]).length).toBeGreaterThan(read(folder, "dist/main.cjs").length);
});

test("another bundle of the same length does not run the code of the one before", async () => {
  const { folder, start, cache } = unpacked();
  await start("--set-up");
  const other = version.replace(/\d/g, "9");
  edit(folder, "dist/main.cjs", (text) => text.replaceAll(`"${version}"`, `"${other}"`));
  // V8 sees no difference. Only the checksum that the build puts on the first line tells them apart.
  expect(await start("--version")).toBe(version);
  edit(folder, "dist/main.cjs", (text) => text.replace(/\w{16}/, "0".repeat(16)));
  expect(await start("--version")).toBe(other);
  await start("--set-up");
  expect(readdirSync(cache)).toEqual([expect.stringMatching(/^0{16}-/)]);
});

test("it runs with a cache that is cut short, and installs where none can be written", async () => {
  const { folder, start, cache } = unpacked();
  await start("--set-up");
  await ok(run("sh", ["-c", 'head -c 9999 "$0" >cut && mv cut "$0"', readdirSync(cache)[0]], { cwd: cache }));
  expect([await start("--version"), await takesCache(folder)]).toEqual([version, false]);

  const blocked = unpacked();
  write(blocked.folder, { ".code-cache": "a file" });
  await blocked.start("--set-up");
  expect(await blocked.start("--version")).toBe(version);
});

test("a command that waits for what never comes is no success", async () => {
  const never = "{ value: { [Symbol.asyncIterator]: () => ({ next: () => new Promise(() => {}) }) } }";
  const folder = write(scratch(), { "stall.cjs": `Object.defineProperty(process, "stdin", ${never});` });
  const args = ["-r", join(folder, "stall.cjs"), join(root, "bin/finalizer-guard.cjs"), "lint", "-"];
  expect((await run(process.execPath, args)).exitCode).toBe(13);
});
