import { describe, expect, test } from "vitest";
import { inspectRendered } from "../../src/commands/inspect/inspect-rendered.ts";
import { findingsIn } from "../../src/commands/lint/lint.ts";
import { defaultScope } from "../../src/detect/planning.ts";
import { parseManifests } from "../../src/helm/parse-manifests.ts";
import { corpus, corpusFolder } from "../support/corpus.ts";
import { describeFigures, type Figures, measure } from "../support/corpus-figures.ts";

const measured = new Map<boolean, Figures>();

function figuresWith(catalog: boolean): Figures {
  const figures = measured.get(catalog) ?? measure(catalog);
  measured.set(catalog, figures);
  return figures;
}

if (!corpusFolder) console.warn("The corpus was skipped: FINALIZER_GUARD_CORPUS names no folder.");

// For a folder of other charts, run these alone: npm test -- unit corpus -t figures
describe.skipIf(!corpusFolder)("figures", () => {
  test.for([true, false])("with catalog=%s", (catalog) => {
    const figures = figuresWith(catalog);
    console.log(`${catalog ? "with" : "without"} the catalog: ${describeFigures(figures)}`);
    expect(figures.totals.charts, `no folder in ${corpusFolder} has a labels.json`).toBeGreaterThan(0);
  });
});

describe.skipIf(!corpusFolder)("the corpus", () => {
  test.for([
    [true, 0.95, 1],
    [false, 0.9, 0.75],
  ])("with catalog=%s", ([catalog, leastKinds, leastPairs]) => {
    const { faults, totals } = figuresWith(catalog);
    expect(faults.operators.length, faults.operators.join("\n")).toBeLessThanOrEqual(1);
    expect(1 - faults.missed.length / totals.kinds, faults.missed.join("\n")).toBeGreaterThanOrEqual(leastKinds);
    expect(1 - faults.unordered.length / totals.pairs, faults.unordered.join("\n")).toBeGreaterThanOrEqual(leastPairs);
    expect({ foreign: faults.foreign, reversed: faults.reversed }).toEqual({ foreign: [], reversed: [] });
  });

  test.for([
    [true, ["cert-manager", "keda", "kiali-operator"]],
    [false, []],
  ])(
    "with catalog=%s, only operators that are known to destroy nothing earn the scope namespace",
    ([catalog, known]) => {
      const earning = corpus().filter(({ name, labels, text }) => {
        const { inventory } = inspectRendered(text, name, {}, { catalog });
        const slim = inspectRendered(text, name, {}, { catalog, schemas: false }).inventory;
        expect(slim.holdsData, name).toEqual(inventory.holdsData);
        return labels.operators.length > 0 && defaultScope(inventory) === "namespace";
      });
      expect(earning.map(({ name }) => name)).toEqual(known);
    },
  );

  test("leaving the schemas out changes nothing else", () => {
    const slim = (text, schemas) =>
      JSON.stringify(parseManifests(text, schemas), (key, value) => (key === "openAPIV3Schema" ? null : value));
    for (const { name, text } of corpus()) expect(slim(text, false) === slim(text, true), name).toBe(true);
  });

  test("charts with no operator lint clean, and a chart's own drain counts as a guard", () => {
    for (const { name, labels, text } of corpus()) {
      const rules = findingsIn({ ...inspectRendered(text, name, {}), config: {} }).map(({ rule }) => rule);
      if (labels.operators.length === 0) expect(rules, name).toEqual([]);
      else
        expect(rules.includes("unguarded-operator"), name).toBe(
          !/deletes (the|all) (?!webhook)/.test(labels.existingPreDeleteHook),
        );
    }
  });
});
