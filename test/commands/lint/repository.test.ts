import { join } from "node:path";
import { describe, test } from "vitest";
import { parse } from "yaml";
import { edit, example, helm, ok, plugin, read, root, run, scratch, snapshot, write } from "../../support/tools.ts";

const chartYaml = (name, dependency) =>
  `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${dependency ? `dependencies: [{name: ${dependency}, version: "*", repository: "file://../${dependency}"}]` : ""}`;
const findingsOf = ({ stdout }) => JSON.parse(stdout).charts.flatMap(({ findings }) => findings);
const commandIn = ({ remedy }) => remedy.split("helm finalizer-guard ")[1].split(" ");

describe.concurrent("a repository of charts", () => {
  test("an operator that a file in ci/ switches on is found, and --fix guards it; one may switch the guard off", async ({
    expect,
  }) => {
    const cwd = scratch();
    const chart = write(example("kiali-like", "kiali-like", join(cwd, "chart")), {
      "ci/on-values.yaml": "operate: true",
    });
    edit(chart, "templates/operator.yaml", (text) => `{{- if .Values.operate }}\n${text}{{- end }}\n`);
    expect(findingsOf(await plugin(["lint", "chart", "-o", "json"], { cwd }))).toMatchObject([
      {
        rule: "unguarded-operator",
        values: ["chart/ci/on-values.yaml"],
        remedy: expect.stringMatching(/inject chart -f chart.ci.on-values.yaml$/),
      },
    ]);
    await ok(plugin(["lint", "chart", "--no-ci-values"], { cwd }));
    write(chart, { "ci/off-values.yaml": "finalizerGuard: {enabled: false}" });
    expect((await ok(plugin(["lint", "chart", "--fix", "--strict"], { cwd }))).stdout).toContain(
      "the guard was injected",
    );
  });

  test("the Action takes globs, skips charts and fetches dependencies; SARIF counts from the root", async ({
    expect,
  }) => {
    const repository = write(scratch(), {
      ".git/HEAD": "",
      "charts/top/Chart.yaml": chartYaml("top", "middle"),
      "charts/middle/Chart.yaml": chartYaml("middle", "base"),
      "charts/base/Chart.yaml": chartYaml("base"),
      "charts/base/templates/hook.yaml":
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: A, annotations: {helm.sh/hook: pre-delete}}",
    });
    const env = {
      GITHUB_ACTION_PATH: root,
      HELM_BIN: process.env.HELM3,
      CHARTS: "*",
      EXCLUDE: "base\nmid*",
      DEPENDENCY_UPDATE: "true",
      OUTPUT: "sarif",
    };
    const script = parse(read(root, "action.yml")).runs.steps.at(-1).run;
    const { stdout } = await run("bash", ["-e", "-c", script], { cwd: join(repository, "charts"), env });
    expect(JSON.parse(stdout).runs[0].results).toMatchObject([
      {
        ruleId: "hook-invalid",
        locations: [{ physicalLocation: { artifactLocation: { uri: "charts/top/Chart.yaml" } } }],
      },
    ]);
  });
});

describe.concurrent("a remedy that names inject", () => {
  test("works as it stands for an archive, and shows no credential", async ({ expect }) => {
    const cwd = scratch();
    await ok(helm(4, ["package", example("kiali-like"), "--version", "1.0.0"], { cwd }));
    const [finding] = findingsOf(
      await plugin(["lint", "kiali-like-1.0.0.tgz", "--set", "db.password=hunter2", "-o", "json"], { cwd }),
    );
    expect(finding.remedy).not.toContain("hunter2");
    await ok(plugin(commandIn(finding), { cwd }));
  });

  test.for([
    { "values.schema.json": '{"properties": {"finalizerGuard": false}}' },
    { "values.schema.json": '{"propertyNames": {"not": {"pattern": "Guard$"}}}' },
    { ".helmignore": "# Notes\r\n*.swp\r\nhook*.y?ml\r\n" },
    { "templates/finalizer-guard/hook.yaml": "# Mine\n" },
  ])("gives way to inject's own where that would stop, also under --fix: %j", async (files, { expect }) => {
    const chart = write(example("kiali-like"), files);
    const before = snapshot(chart);
    for (const flags of [[], ["--fix"]]) {
      const result = await plugin(["lint", chart, "-o", "json", ...flags]);
      expect([result.exitCode, findingsOf(result)[0].remedy]).toEqual([
        2,
        expect.stringMatching(/^inject would stop here: /),
      ]);
    }
    expect(snapshot(chart)).toEqual(before);
  });
});
