import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { helm, helmHome, helms, ok, plugin, repositoryCopy, root, run, scratch, write } from "../support/tools.ts";

test.for(helms)("Helm %i says so when Node is missing", async (major) => {
  const path = scratch();
  symlinkSync("/bin/sh", join(path, "sh"));
  const { exitCode, stderr } = await plugin(["--version"], { major, env: { PATH: path } });
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringContaining("needs Node.js 20.5 or later, and there is no node on PATH"),
  ]);
});

test("an old Node gets a message, not a syntax error", async () => {
  const folder = write(scratch(), {
    "old.cjs": 'Object.defineProperty(process.versions, "node", { value: "18.19.0" });',
  });
  const { exitCode, stderr } = await run(process.execPath, [
    "-r",
    join(folder, "old.cjs"),
    join(root, "bin/finalizer-guard.cjs"),
    "--help",
  ]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("needs Node.js 20.5 or later, and this is 18.19.0")]);
});

test.for(helms)("Helm %i installs the plugin from a git URL, and updates it", async (major) => {
  const { folder: source, git } = await repositoryCopy();
  const env = { ...helmHome(), npm_config_prefer_offline: "true" };
  await ok(helm(major, ["plugin", "install", `file://${source}`, ...(major === 4 ? ["--verify=false"] : [])], { env }));
  expect((await ok(plugin(["--help"], { major, env }))).stdout).toContain("inject");

  await ok(run("sed", ["-i.old", 's/"version": "[^"]*"/"version": "9.9.9"/', "package.json"], { cwd: source }));
  await git("commit", "-qam", "Second");
  await ok(helm(major, ["plugin", "update", "finalizer-guard"], { env }));
  expect((await ok(plugin(["--version"], { major, env }))).stdout).toBe("9.9.9");
});

test.for(helms)("Helm %i installs the plugin from a folder", async (major) => {
  const env = helmHome();
  await ok(helm(major, ["plugin", "install", root], { env }));
  expect((await ok(plugin(["--help"], { major, env }))).stdout).toContain("inject");
});
