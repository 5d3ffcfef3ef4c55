import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { targetsOf } from "../../../src/commands/lint/targets.ts";
import { scratch, write } from "../../support/tools.ts";

const charts = ["charts/a", "charts/a/charts/sub", "charts/ab", "charts/old/b", "other/[c]"];
const root = write(scratch(), {
  ...Object.fromEntries(charts.map((chart) => [`${chart}/Chart.yaml`, ""])),
  "charts/README.md": "",
  "charts/ct.yaml": "",
  "rendered/x.yaml": "",
});
const inRoot = (path) => (path.includes("/") ? join(root, path) : path);
const meant = async (references, exclude = []) =>
  (await targetsOf(references.map(inRoot), exclude.map(inRoot))).map((target) => relative(root, target));
const all = ["charts/a", "charts/ab", "charts/old/b"];

test.for([
  [["charts/*"], [], all],
  [["charts/**"], [], all],
  [["charts/**/Chart.yaml"], [], all],
  [["charts/{a,old}", "charts/a/"], [], ["charts/a", "charts/old/b"]],
  [["other/[c]"], [], ["other/[c]"]],
  [["rendered/*.yaml"], [], ["rendered/x.yaml"]],
  [["charts/"], ["a"], ["charts/ab", "charts/old/b"]],
  [["charts/"], ["a*"], ["charts/old/b"]],
  [["charts/"], ["charts/old"], ["charts/a", "charts/ab"]],
  [["charts/"], ["**/b", "nothing", ""], ["charts/a", "charts/ab"]],
])("%j without %j", async ([references, exclude, expected]) => {
  expect(await meant(references, exclude)).toEqual(expected);
});

test("a glob that matches no chart is an error", async () => {
  await expect(meant(["charts/*.md"])).rejects.toThrow("matches no chart");
});
