import { once } from "node:events";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import {
  example,
  helm,
  helmBinary,
  helmHome,
  helms,
  ok,
  plugin,
  read,
  repositoryCopy,
  root,
  run,
  scratch,
} from "../support/tools.ts";

const { version } = JSON.parse(read(root, "package.json"));
const archive = join(scratch(), `finalizer-guard-${version}.tgz`);
beforeAll(() => ok(run(process.execPath, [join(root, "scripts/package.mjs"), join(archive, "..")])));

test("the plugin and the package have one version", () => {
  expect(parse(read(root, "plugin.yaml")).version).toBe(version);
});

test.for([
  [3, "URL"],
  [4, "URL"],
  [4, "file"],
])("Helm %i installs the archive from a %s, and it runs with no npm", async ([major, from]) => {
  const server = createServer((_, response) =>
    response.writeHead(200, { "content-type": "application/gzip" }).end(readFileSync(archive)),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const path = scratch();
  symlinkSync(process.execPath, join(path, "node"));
  symlinkSync("/bin/sh", join(path, "sh"));
  const env = { ...helmHome(), PATH: path };
  const source = from === "file" ? archive : `http://127.0.0.1:${server.address().port}/finalizer-guard-${version}.tgz`;
  await ok(helm(major, ["plugin", "install", source, ...(major === helms[1] ? ["--verify=false"] : [])], { env }));
  const chart = example("kiali-like");
  await ok(plugin(["inject", chart], { major, env }));
  await ok(plugin(["lint", "--strict", chart], { major, env }));
  const standIn = '"$("$HELM_BIN" env HELM_PLUGINS)"/*/bin/finalizer-guard-helm delete --help';
  const { stdout } = await ok(run("sh", ["-c", standIn], { env: { ...env, HELM_BIN: helmBinary(major) } }));
  expect(stdout).toContain("helm finalizer-guard uninstall");
  // The archive has no compiled code, so the install made this.
  expect(readdirSync(join(env.HELM_PLUGINS, readdirSync(env.HELM_PLUGINS)[0], ".code-cache"))).toHaveLength(1);
});

test("a build in another folder gives the same library", async () => {
  const { folder } = await repositoryCopy();
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  await ok(run(process.execPath, [join(folder, "scripts/build.mjs")]));
  expect(read(folder, "dist/_library.tpl") === read(root, "dist/_library.tpl")).toBe(true);
});

test.for(["a tarball", "a git URL"])("the npm package lints when installed from %s", async (from) => {
  const env = { npm_config_prefer_offline: "true", npm_config_audit: "false", HELM_BIN: helmBinary(4) };
  const cwd = scratch();
  const pack = async () => join(cwd, (await ok(run("npm", ["pack", "--silent", root], { cwd, env }))).stdout);
  const source = from === "a tarball" ? await pack() : `git+file://${encodeURI((await repositoryCopy()).folder)}`;
  await ok(run("npm", ["install", "--prefix", cwd, source], { cwd, env }));
  const result = await run(join(cwd, "node_modules/.bin/finalizer-guard"), ["lint", example("kiali-like")], { env });
  expect([result.exitCode, result.all]).toEqual([2, expect.stringContaining("[unguarded-operator]")]);
});
