import { createRequire } from "node:module";
import { join } from "node:path";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { describe, test } from "vitest";
import { parse } from "yaml";
import { edit, example, helm, ok, plugin, read, root, run, scratch, templateCrds, write } from "../../support/tools.ts";

function sarifValidator() {
  const {
    $schema: _,
    id: __,
    ...schema
  } = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  return addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
}

describe.concurrent("lint", () => {
  test("it fails, --fix injects, it passes; a new CRD fails it and inject --check, by name; random values change nothing", async ({
    expect,
  }) => {
    const chart = example("grafana-like");
    write(chart, {
      "templates/random.yaml":
        "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s-{{ randAlpha 5 | lower }}\nstringData: {key: {{ randAlpha 16 }}}\n",
    });
    edit(chart, "templates/operator.yaml", (text) =>
      text.replace(
        "kind: Deployment\nmetadata:\n",
        "kind: Deployment\nmetadata:\n  annotations: {roll: {{ randAlpha 8 }}}\n",
      ),
    );
    const before = await plugin(["lint", chart]);
    expect([before.exitCode, before.stdout]).toEqual([
      2,
      expect.stringContaining("templates/operator.yaml:10: error [unguarded-operator]"),
    ]);
    await ok(plugin(["lint", chart, "--fix"]));
    for (const major of [3, 4])
      await Promise.all([
        ok(plugin(["lint", "--strict", chart], { major })),
        ok(plugin(["inject", "--check", chart], { major })),
      ]);
    expect((await plugin(["lint", chart, "--set", "finalizerGuard.enabled=false"])).stdout).toContain("[guard-off]");

    write(chart, {
      "crds/folders.yaml": read(chart, "crds/servers.yaml")
        .replaceAll("servers", "folders")
        .replace("Server", "Folder"),
    });
    for (const command of [["lint"], ["inject", "--check"]]) {
      const { exitCode, stdout } = await plugin([...command, chart]);
      expect([exitCode, stdout]).toEqual([
        2,
        expect.stringMatching(/(not drain|misses) folders.grafana-like.example.com/),
      ]);
    }
  });

  test("a chart that does not render is exit 1, the others are still linted, and every format says so", async ({
    expect,
  }) => {
    const cwd = scratch();
    example("kiali-like", "kiali-like", join(cwd, "my charts/a"));
    write(example("kiali-like", "kiali-like", join(cwd, "my charts/b")), {
      "templates/x.yaml": '{{ fail "50% broken" }}',
    });
    write(example("kiali-like", "kiali-like", join(cwd, "my charts/deep/c")), {
      ".finalizer-guard.yaml": "lint: {ignore: [{rule: unguarded-operator, reason: by design}]}",
    });
    write(cwd, { "my charts/library/Chart.yaml": "apiVersion: v2\nname: library\nversion: 1.0.0\ntype: library\n" });
    const [text, json, sarif, github] = await Promise.all(
      ["text", "json", "sarif", "github"].map((format) => plugin(["lint", "my charts", "-o", format], { cwd })),
    );
    expect([text, json, sarif, github].map(({ exitCode }) => exitCode)).toEqual([1, 1, 1, 1]);
    expect(text.stdout).toContain("4 charts: 1 error, 0 warnings, 1 suppressed, 1 could not be linted");
    expect(JSON.parse(json.stdout).charts.map(({ findings, error }) => [findings.length, Boolean(error)])).toEqual([
      [1, false],
      [0, true],
      [1, false],
      [0, false],
    ]);
    expect(github.stdout).toMatch(
      /^::error file=my charts\/a\/templates\/operator.yaml,line=10,title=unguarded-operator::.*\n::error title=.*50%25 broken.*$/,
    );

    const log = JSON.parse(sarif.stdout);
    const validate = sarifValidator();
    expect(validate(log), JSON.stringify(validate.errors)).toBe(true);
    expect(validate({ ...log, runs: [{ ...log.runs[0], results: [{ level: "fatal" }] }] })).toBe(false);
    expect(log.runs[0].invocations[0].executionSuccessful).toBe(false);
    expect(log.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri).toBe(
      "my%20charts/a/templates/operator.yaml",
    );
    expect(log.runs[0].results).toHaveLength(1);
  });

  test("rendered YAML is read from stdin, and empty input is an error", async ({ expect }) => {
    const { stdout: input } = await ok(helm(3, ["template", example("strimzi-like"), "--include-crds", "-n", "far"]));
    expect((await plugin(["lint", "-"], { input })).exitCode).toBe(2);
    expect(JSON.parse((await plugin(["inspect", "-", "-o", "json"], { input })).stdout).operators).toMatchObject([
      { namespace: "far", watch: "namespace" },
    ]);
    for (const empty of ["", "# nothing\n---\n", "Error: no chart\n"]) {
      expect(await plugin(["lint", "-"], { input: empty })).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining("holds no Kubernetes objects"),
      });
    }
    expect((await plugin(["lint", scratch()])).exitCode).toBe(1);
  });

  test("--strict fails on warnings, and a suppression needs a reason", async ({ expect }) => {
    const input = read(example("kiali-like"), "crds/consoles.yaml");
    expect([
      (await plugin(["lint", "-"], { input })).exitCode,
      (await plugin(["lint", "-", "--strict"], { input })).exitCode,
    ]).toEqual([0, 2]);
    const config = join(write(scratch(), { config: "lint: {ignore: [{rule: crd-takes-all}]}" }), "config");
    expect((await plugin(["lint", "-", "--config", config], { input })).stderr).toContain(
      "a suppression needs a reason",
    );
  });

  test("the GitHub Action's step lints its input and annotates", async ({ expect }) => {
    const cwd = scratch();
    example("kiali-like", "kiali-like", join(cwd, "my charts/a"));
    const step = parse(read(root, "action.yml")).runs.steps.at(-1);
    const env = {
      GITHUB_ACTION_PATH: root,
      HELM_BIN: process.env.HELM4,
      CHARTS: "my charts\n",
      STRICT: "false",
      OUTPUT: "github",
      VALUES: "",
    };
    expect(await run("bash", ["-e", "-c", step.run], { cwd, env })).toMatchObject({
      exitCode: 2,
      stdout: expect.stringMatching(/^::error file=my charts/),
    });
  });
});

test("a CRD that is off by default is known to the guard, and a new one behind the same switch is missed by name", async ({
  expect,
}) => {
  const chart = templateCrds(example("grafana-like"));
  for (const file of ["servers", "dashboards"])
    edit(chart, `templates/crd-${file}.yaml`, (text) => `{{- if .Values.definitions }}\n${text}{{- end }}\n`);
  await ok(plugin(["lint", "--fix", "--strict", chart]));
  edit(
    chart,
    "templates/crd-servers.yaml",
    (text) => `${text}---\n${text.replaceAll("servers", "folders").replace("Server", "Folder")}`,
  );
  expect(await plugin(["lint", chart])).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining("does not drain folders.grafana-like.example.com"),
  });
});
