import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { applyEdits } from "../../../src/commands/inject/edits/apply-edits.ts";
import { edit, example, helms, plugin, scratch, snapshot, write } from "../../support/tools.ts";

const config = (text) => (chart) => write(chart, { ".finalizer-guard.yaml": text });
const [topics, brokers] = ["topics", "brokers"].map((plural) => `${plural}.strimzi-like.example.com`);
const drainHook = `apiVersion: batch/v1
kind: Job
metadata: {name: cleanup, annotations: {helm.sh/hook: pre-delete}}
spec: {template: {spec: {containers: [{name: c, image: kubectl, command: [kubectl, delete, topics, --all]}]}}}
`;

const cases = [
  ["a folder without Chart.yaml", (chart) => rmSync(join(chart, "Chart.yaml")), /has no Chart.yaml\nGive the folder/],
  [
    "a chart that does not render",
    (chart) => write(chart, { "templates/x.yaml": '{{ required "x is needed" .Values.x }}' }),
    /does not render: .*x is needed[\s\S]*-f or --set/,
  ],
  [
    "missing dependencies",
    (chart) => edit(chart, "Chart.yaml", (text) => `${text}dependencies: [{name: db, version: 1.0.0}]\n`),
    /missing in charts.*db\n.*helm dependency build/,
  ],
  [
    "a library chart",
    (chart) => edit(chart, "Chart.yaml", (text) => `${text}type: library\n`),
    /library chart.*\n.*application chart/,
  ],
  ["a chart with no operator", (chart) => rmSync(join(chart, "templates/operator.yaml")), /has no operator.*\n.*--set/],
  ["a read-only folder", (chart) => chmodSync(chart, 0o555), /is read-only\nMake it writable/],
  ["a read-only values.yaml", (chart) => chmodSync(join(chart, "values.yaml"), 0o444), /values.yaml is read-only/],
  ["an unknown key in the configuration", config("scop: cluster\n"), /not valid: .*"scop"/],
  ["a configuration from a later version", config("version: 2\n"), /helm plugin update/],
  ["an order in a circle", config(`order: [[${topics}, ${brokers}], [${brokers}, ${topics}]]`), /runs in a circle/],
  ["an order with a misspelt kind", config(`order: [[${topics}, x${brokers}]]`), /no kind of this chart/],
  [
    "a hook that already drains",
    (chart) => write(chart, { "templates/cleanup.yaml": drainHook }),
    /Job cleanup, already deletes custom resources.*\n.*--force/,
  ],
];

describe.concurrent.each(helms)("Helm %i", (major) => {
  test.for(major === 4 ? cases : cases.slice(0, 6))(
    "%s gets a message with the remedy, and no file changes",
    async ([, spoil, message], { expect }) => {
      const chart = example("strimzi-like");
      spoil(chart);
      const before = snapshot(chart);
      const { exitCode, stderr } = await plugin(["inject", chart], { major });
      chmodSync(chart, 0o755);
      expect(exitCode).toBeGreaterThan(0);
      expect(stderr).toMatch(message);
      expect(stderr).not.toMatch(/^\s+at .*:\d+:\d+/m);
      expect(snapshot(chart)).toEqual(before);
    },
  );

  test("a missing chart gets a message with the remedy", async ({ expect }) => {
    const { exitCode, stderr } = await plugin(["inject", "./no/such/chart"], { major });
    expect([exitCode, stderr]).toEqual([
      1,
      expect.stringMatching(/no chart folder at .\/no\/such\/chart\nGive the folder/),
    ]);
  });
});

test("edits are undone when a later one fails", () => {
  const folder = write(scratch(), { "a.yaml": "old", "taken/file": "x" });
  const before = snapshot(folder);
  const edits = [
    { file: "a.yaml", before: "old", after: "new" },
    { file: "new/b.yaml", after: "new" },
    { file: "taken", after: "a file cannot replace a folder" },
  ];
  expect(() => applyEdits(folder, edits)).toThrow(/cannot write/);
  expect(snapshot(folder)).toEqual(before);
});
