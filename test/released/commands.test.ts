import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { takeHelmFlags } from "../../src/cli/flags/helm-flags.ts";
import { program } from "../../src/cli/program.ts";
import { breaks, breaksIn, breaksInRun, frozen, released, releasedChart } from "../support/released.ts";
import { edit, helm, ok, plugin, read, snapshot, write } from "../support/tools.ts";

test("every released command, argument, flag, choice and default is still there", () => {
  const declared = Object.fromEntries(
    program().commands.map((command) => [
      command.name(),
      {
        arguments: command.registeredArguments.map(({ required, variadic }) => ({ required, variadic })),
        flags: Object.fromEntries(
          command.options.map(({ long, short, required, defaultValue, argChoices = [], description }) => [
            long,
            {
              short,
              takesValue: required,
              repeatable: description.includes("(repeatable)"),
              default: defaultValue,
              choices: Object.fromEntries(argChoices.map((choice) => [choice, true])),
            },
          ]),
        ),
      },
    ]),
  );
  expect(breaksIn("commands", declared)).toEqual([]);
});

test("Helm's own flags are still understood", () => {
  const words = "-n a --kube-context b --kubeconfig c --qps 1 --burst-limit 2 --color never --debug --wait=legacy";
  expect(breaksIn("helm-flags", takeHelmFlags(words.split(" ")))).toEqual([]);
});

test("a lost key, another value and another type are breaks; a new key and another wording are not", () => {
  const was = { status: "blocked", objects: [{ step: 1, reason: "it is ours" }] };
  const withObject = (object) => breaks(was, { ...was, objects: [object] });
  expect(withObject({ step: 1, reason: "reworded", added: true })).toEqual([]);
  expect(withObject({ reason: "it is ours" })).toEqual([".objects[0].step: was 1, is undefined"]);
  expect(withObject({ step: 1, reason: { type: "own" } })).toHaveLength(1);
  expect(breaks(was, { status: "refused", objects: [] })).toHaveLength(2);
});

/** The unguarded chart, with an operator whose name shows all that the chart was rendered with. */
function probeChart() {
  const { cwd, chart } = releasedChart("unguarded");
  const name = [
    ...[".Release.Name", ".Values.server", ".Values.replicas", ".Values.backendNamespace"],
    ...[".Capabilities.KubeVersion.Minor", '(.Capabilities.APIVersions.Has "probe.example.com/v1")'],
  ];
  write(chart, {
    "templates/_helpers.tpl": `{{- define "grafana-like.name" }}{{ list ${name.join(" ")} | join "-" }}{{ end }}`,
    "ci/values.yaml": "server: filed\n",
  });
  return { cwd, chart };
}

describe.concurrent("released commands without a cluster", () => {
  const renderFlags = [
    ...["-f", "chart/ci/values.yaml", "--set", "replicas=2", "--set-string", "backendNamespace=007"],
    ...["--release-name", "flagged", "--kube-version", "1.32.0", "--api-versions", "probe.example.com/v1"],
  ];

  test.for(["inspect", "lint"])("%s gives the same JSON for the same render flags", async (command, { expect }) => {
    const result = await plugin([command, "chart", ...renderFlags, "-o", "json"], { cwd: probeChart().cwd });
    expect(breaksInRun(command, result)).toEqual([]);
  });

  test("inject saves the same choices for the same flags", async ({ expect }) => {
    const { cwd, chart } = probeChart();
    const choices = ["--scope", "cluster", "--image", "node:22", "--kind", "folders.grafana-like.example.com"];
    await ok(plugin(["inject", "chart", ...renderFlags, ...choices, "--namespace-guard"], { cwd }));
    await ok(plugin(["inject", "chart", "--no-namespace-guard"], { cwd }));
    expect(breaksIn("saved-choices", parse(read(chart, ".finalizer-guard.yaml")))).toEqual([]);
  });

  test("a configuration with every key opens whole, and each key still has its effect", async ({ expect }) => {
    const { cwd, chart } = probeChart();
    const [, deployment] = read(chart, "templates/operator.yaml").split("---\n");
    const workload = (name, account) =>
      deployment.replace("name: {{ $name }}", `name: ${name}`).replaceAll("{{ $name }}", account);
    const config = read(released, "every-key.finalizer-guard.yaml");
    write(chart, {
      ".finalizer-guard.yaml": config,
      "templates/agent.yaml": workload("agent", "default"),
      // Its container would make it the operator, were it not excluded.
      "templates/webhook.yaml": workload("controller-webhook", '{{ include "grafana-like.name" . }}'),
    });
    for (const command of ["inspect", "lint"])
      expect(breaksInRun(`${command}-configured`, await plugin([command, "chart", "-o", "json"], { cwd }))).toEqual([]);
    await ok(plugin(["inject", "chart"], { cwd }));
    const { stdout } = await ok(helm(4, ["template", chart, "--kube-version", "1.30.0"]));
    for (const text of [
      "registry.example.com/mirror/node:20.19.0",
      "kind: ValidatingAdmissionPolicy",
      "lb.example.org/",
    ])
      expect(stdout).toContain(text);
    expect(read(chart, ".finalizer-guard.yaml")).toBe(config);
  });

  test("inspect and lint give the same JSON for rendered YAML, an unsure kind and a failure", async ({ expect }) => {
    const { cwd, chart } = releasedChart("unguarded");
    edit(chart, "templates/rbac.yaml", (text) =>
      text
        .replace('["*"]', "[servers, dashboards, gears, gears/status]")
        .replace("[configmaps]", "[persistentvolumeclaims]"),
    );
    write(chart, {
      "templates/hook.yaml":
        "apiVersion: v1\nkind: Pod\nmetadata: {name: bye, annotations: {helm.sh/hook: pre-delete}}\n",
    });
    const { stdout: input } = await ok(helm(4, ["template", "rel", chart, "--include-crds"]));
    write(cwd, { config: "scope: cluster\n" });
    const runs = {
      "inspect-rendered": ["inspect", "-", "--no-catalog", "--config", "config"],
      "lint-failed": ["lint", "./missing"],
    };
    for (const [name, args] of Object.entries(runs))
      expect(breaksInRun(name, await plugin([...args, "-o", "json"], { cwd, input }))).toEqual([]);
  });

  test("lint --fix gives the same JSON", async ({ expect }) => {
    const result = await plugin(["lint", "chart", "--fix", "-o", "json"], { cwd: releasedChart("unguarded").cwd });
    expect(breaksInRun("lint-fixed", result)).toEqual([]);
  });

  test("a sequence of commands gives the same exit codes, and changes the chart at the same steps", async ({
    expect,
  }) => {
    const { cwd, chart } = releasedChart("unguarded");
    const input = (await ok(helm(4, ["template", "rel", chart, "--include-crds"]))).stdout;
    const results = [];
    const step = async (line) => {
      const before = JSON.stringify(snapshot(chart));
      const { exitCode } = await plugin(line.split(" "), { cwd, input });
      results.push({ line, exitCode, changesChart: before !== JSON.stringify(snapshot(chart)) });
    };
    for (const line of [
      ...[
        "--version",
        "--help",
        "unknown",
        "inject missing",
        "inject chart --scope all",
        "uninstall",
        "drain",
        "rescue",
      ],
      ...["lint chart -o sarif", "lint chart -o github", "inspect chart -o mermaid", "protect -"],
      ...["lint chart/crds/servers.yaml", "lint chart/crds/servers.yaml --strict"],
      ...["inject chart --check", "inject chart --dry-run", "inject chart --destination copy", "lint copy"],
      ...["inject chart --destination copy", "inject chart --destination copy --force"],
      ...["inject chart", "inject chart --check", "lint chart --strict", "eject chart --dry-run"],
    ])
      await step(line);
    edit(chart, "values.yaml", (text) => text.replace("scope: namespace", "scope: release"));
    for (const line of ["eject chart", "eject chart --force"]) await step(line);
    expect(results).toEqual(frozen("exit-codes", results));
    expect(read(join(cwd, "copy"), "values.yaml")).toContain("finalizerGuard:");
  });
});
