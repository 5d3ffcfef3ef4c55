import { describe, expect, test } from "vitest";
import { inspectRendered } from "../../src/commands/inspect/inspect-rendered.ts";
import { findingsIn } from "../../src/commands/lint/lint.ts";
import { laterKinds } from "../../src/detect/order/kind-order.ts";
import { defaultScope } from "../../src/detect/planning.ts";
import { parseManifests } from "../../src/helm/parse-manifests.ts";
import { corpus, corpusFolder } from "../support/corpus.ts";

const among = (patterns, resource) =>
  patterns.some((pattern) => pattern === resource || pattern === resource.replace(/^[^.]+/, "*"));

function score(catalog) {
  const faults = { operators: [], watch: [], missed: [], foreign: [], unordered: [], reversed: [] };
  const totals = { charts: 0, kinds: 0, pairs: 0 };
  for (const { name, labels, text } of corpus()) {
    const { inventory } = inspectRendered(text, name, {}, { catalog });
    const scored = (resource) => !among(labels.debatable, resource);
    const managed = inventory.kinds.filter(({ role }) => role === "managed").map(({ resource }) => resource);
    const later = laterKinds(inventory);
    const found = inventory.operators.map((operator) => `${operator.kind}/${operator.name}`);
    if (String(found.sort()) !== String(labels.operators.sort())) faults.operators.push(`${name}: ${found}`);
    if (inventory.operators.some(({ watch }) => watch !== labels.watch)) faults.watch.push(name);
    faults.missed.push(...labels.managed.filter((resource) => scored(resource) && !managed.includes(resource)));
    faults.foreign.push(...managed.filter((resource) => scored(resource) && among(labels.foreign, resource)));
    faults.unordered.push(...labels.before.filter(([a, b]) => !later.get(a)?.includes(b)).map(String));
    faults.reversed.push(...labels.before.filter(([a, b]) => later.get(b)?.includes(a)).map(String));
    totals.charts += 1;
    totals.kinds += labels.managed.filter(scored).length;
    totals.pairs += labels.before.length;
  }
  const of = (fault, total) => `${total - fault.length}/${total}`;
  console.log(
    `${catalog ? "with the" : "without the"} catalog: operators ${of(faults.operators, totals.charts)}, reach ${of(faults.watch, totals.charts)},`,
    `kinds ${of(faults.missed, totals.kinds)}, foreign as managed ${faults.foreign.length}, pairs ${of(faults.unordered, totals.pairs)}, reversed ${faults.reversed.length}`,
  );
  return { faults, kinds: 1 - faults.missed.length / totals.kinds, pairs: 1 - faults.unordered.length / totals.pairs };
}

if (!corpusFolder) console.warn("The corpus was skipped: FINALIZER_GUARD_CORPUS names no folder.");

describe.skipIf(!corpusFolder)("the corpus", () => {
  test.for([
    [true, 0.95, 0.9],
    [false, 0.9, 0.5],
  ])("with catalog=%s", ([catalog, leastKinds, leastPairs]) => {
    const { faults, kinds, pairs } = score(catalog);
    expect(faults.operators.length, faults.operators.join("\n")).toBeLessThanOrEqual(1);
    expect(kinds, faults.missed.join("\n")).toBeGreaterThanOrEqual(leastKinds);
    expect(pairs, faults.unordered.join("\n")).toBeGreaterThanOrEqual(leastPairs);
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
