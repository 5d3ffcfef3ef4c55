import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connectionFlagsOf } from "../../src/cli/flags/connection-flags.ts";
import { parseReleaseNames } from "../../src/cli/flags/release-names.ts";
import { uninstallCommand } from "../../src/cli/uninstall/command.ts";
import { typedUninstall } from "../../src/cli/uninstall/typed-command.ts";

test("printed commands reach the cluster as this run did, and never show its token", () => {
  const env = {
    HELM_KUBECONTEXT: "prod",
    KUBECONFIG: "a.yaml",
    HELM_KUBEASGROUPS: "dev,dev",
    HELM_KUBETOKEN: "secret",
  };
  expect(connectionFlagsOf(env)).toEqual({
    helm: ["--kube-context", "prod", "--kubeconfig", "a.yaml", "--kube-as-group", "dev"],
    kubectl: ["--context", "prod", "--kubeconfig", "a.yaml", "--as-group", "dev"],
  });
  for (const KUBECONFIG of ["", "a.yaml:b.yaml", join(homedir(), ".kube/config")])
    expect(connectionFlagsOf({ KUBECONFIG })).toEqual({ helm: [], kubectl: [] });
});

test("advice repeats every flag of an uninstall but --yes and --output, and replaces what it widens", () => {
  const values = { scope: "release", onStrand: "abort", timeout: 90, cascade: "orphan", description: "it's over" };
  const flags = Object.fromEntries(uninstallCommand.options.map((option) => [option.attributeName(), true]));
  const given = {
    ...flags,
    ...values,
    backup: "b.yaml",
    hooks: false,
    subscription: undefined,
    waitStrategy: undefined,
  };
  const command = typedUninstall(["a/b"], "ns", given).again("--scope", "namespace");
  const absent = uninstallCommand.options
    .map(({ long }) => long)
    .filter((flag) => !`${command} `.includes(` ${flag} `));
  expect(absent).toEqual(["--no-dry-run", "--yes", "--no-backup", "--output", "--subscription", "--wait-strategy"]);
  expect(command).toMatch(/^helm finalizer-guard uninstall a\/b --all -n ns --scope namespace --dry-run --purge /);
  expect(command).toContain("--timeout 90s");
  expect(command).toContain(`--description 'it'\\''s over'`);
});

test("a release is named with or without its namespace", () => {
  expect(parseReleaseNames(["a", "other/a", "ns/a"], "ns")).toEqual([
    { name: "a", namespace: "ns" },
    { name: "a", namespace: "other" },
  ]);
  for (const word of ["/a", "a/", "a/b/c"]) expect(() => parseReleaseNames([word], "ns")).toThrow("names no release");
});
