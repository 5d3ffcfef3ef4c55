import { chmodSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { root, run, scratch, write } from "../support/tools.ts";

const script = join(root, "bin/finalizer-guard-helm");
const HELM_BIN = join(write(scratch(), { helm: "#!/bin/sh\nprintf '%s\\n' \"$@\"\ncat\nexit 3\n" }), "helm");
chmodSync(HELM_BIN, 0o755);
const helmGets = async (words) => (await run(script, words, { env: { HELM_BIN } })).stdout.split("\n");

test.for([
  ["", "delete", "demo --kube-context staging --dry-run"],
  ["", "uninstall", "delete"],
  ["--kubeconfig file --kube-context delete", "delete", "demo"],
  ["--kube-context=staging --debug", "del", "demo"],
  ["--kube-insecure-skip-tls-verify", "un", "demo"],
  ["-n list", "uninstall", "demo"],
  ["-nlist", "uninstall", "demo"],
])("`%s %s %s` becomes the plugin's uninstall", async ([before, command, after]) => {
  const words = (text) => text.trim().split(" ");
  expect(await helmGets(words(`${before} ${command} ${after}`))).toEqual(
    words(`${before} finalizer-guard uninstall ${after}`),
  );
});

test.for([
  "plugin uninstall diff",
  "upgrade --install delete ./chart",
  "--kube-context delete list",
  "-n uninstall diff upgrade --allow-unreleased delete ./chart",
  "template uninstall ./chart",
])("`%s` reaches Helm as it is", async (line) => {
  expect(await helmGets(line.split(" "))).toEqual(line.split(" "));
});

test("odd words, the input and the exit code pass through", async () => {
  const words = ["--kubeconfig", "my files/*", "registry", "login", "", "$HOME"];
  const { stdout, exitCode } = await run(script, words, { env: { HELM_BIN }, input: "password" });
  expect([stdout.split("\n"), exitCode]).toEqual([[...words, "password"], 3]);
});

test("linked as `helm`, it says so and does not call itself for ever", async () => {
  const folder = scratch();
  symlinkSync(script, join(folder, "helm"));
  const env = { PATH: folder + delimiter + process.env.PATH };
  const { stderr, exitCode } = await run("helm", ["version"], { env, timeout: 60_000 });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("Set HELM_BIN")]);
});
