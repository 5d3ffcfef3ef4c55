import { expect, test } from "vitest";
import { parseCrdsDuring } from "../../src/chart/crds-ahead.ts";
import { sourcesOf } from "../../src/chart/sources.ts";
import { parseManifests } from "../../src/helm/parse-manifests.ts";
import { example, helm, helms, ok, read, write } from "../support/tools.ts";

const endless = new Promise(() => {});

function chartWith(files) {
  const chart = example("grafana-like");
  const crd = (name) => read(chart, "crds/dashboards.yaml").replaceAll("dashboards", name);
  return write(chart, files(crd));
}

async function parsedAhead(chart, rendering = endless) {
  const ahead = new Map();
  await parseCrdsDuring(rendering, await sourcesOf(chart), ahead);
  return ahead;
}

const printed = async (major, chart) => (await ok(helm(major, ["template", chart, "--include-crds"]))).stdout;
const crdsAmong = (ahead) => [...ahead.values()].flat().filter(Boolean);

test.for(helms)("every CRD that Helm %i prints from crds/ is parsed already, and means the same", async (major) => {
  const chart = chartWith((crd) => ({
    "crds/several.yaml": `---\n${crd("ones")}---\n${crd("twos")}kept: |+\n  text\n\n`,
    "crds/deeper/windows.yml": crd("threes").replaceAll("\n", "\r\n"),
    "charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}",
    "charts/sub/crds/unended.yaml": crd("fours").trimEnd(),
  }));
  const [text, ahead] = [await printed(major, chart), await parsedAhead(chart)];
  const crds = parseManifests(text).filter(({ kind }) => kind === "CustomResourceDefinition");
  expect(crdsAmong(ahead)).toHaveLength(crds.length);
  expect(parseManifests(text, true, ahead)).toEqual(parseManifests(text));
  expect(crdsAmong(ahead)).toEqual([]);
});

test("a file that Helm leaves out adds nothing, and a broken one is named with its line", async () => {
  const ignored = chartWith((crd) => ({ "crds/old.yaml": crd("olds"), ".helmignore": "old.yaml\n" }));
  const text = await printed(4, ignored);
  expect(parseManifests(text, true, await parsedAhead(ignored))).toEqual(parseManifests(text));

  const broken = chartWith(() => ({ "crds/broken.yaml": "a: [\n" }));
  const [faulty, ahead] = [await printed(4, broken), await parsedAhead(broken)];
  expect(() => parseManifests(faulty, true, ahead)).toThrow(/not valid YAML at line \d+ \(.*crds\/broken.yaml\)/);
});

test("nothing is parsed ahead once Helm has ended", async () => {
  expect((await parsedAhead(example("grafana-like"), Promise.reject(new Error("no")))).size).toBe(0);
});
