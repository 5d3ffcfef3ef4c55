import { expect, test } from "vitest";
import { chosen, earlierGuardOf, keptText } from "../../../src/commands/install/kept-choices.ts";
import { pinnedChoices } from "../../../src/commands/install/reused-values.ts";
import { wordsOf } from "../../../src/helm/arguments.ts";

const stored = ({ config = "", template = "", kept = "" }) => ({ name: "rel", files: ["", config, template, kept] });
const withDefaults = (defaults) => `{{- include "x" (list . \`\ndefaults: ${JSON.stringify(defaults)}\n\`) }}`;

test("choices come back whole, and no text in them ends the template's comment", () => {
  const choices = { scope: "release", config: { operators: { exclude: ['*/ -}}{{ fail "x" }}\n'] } } };
  const kept = keptText(choices, false);
  expect([earlierGuardOf(stored({ kept }), false).choices, kept.split("*/").length]).toEqual([choices, 2]);
});

test("version 1 opens, and a later one is refused", () => {
  const of = (json) => earlierGuardOf(stored({ kept: `{{- /* Choices:\n${json}\n*/ -}}` }), false).choices;
  expect(
    of('{"version":1,"scope":"cluster","config":{"kinds":{"exclude":["a.b.io"]}},"values":{"dryRun":true}}'),
  ).toEqual({
    scope: "cluster",
    config: { kinds: { exclude: ["a.b.io"] } },
    values: { dryRun: true },
  });
  expect(() => of('{"version":2}')).toThrow(/later version/);
});

test("a release from a guarded copy hands on what narrowed its guard", () => {
  const selector = { matchLabels: { tier: "dev" } };
  const config = "kinds: {exclude: [a.b.io]}\nrender: {set: [x=y]}";
  const release = { config, template: withDefaults({ scope: "release", selector }) };
  const choices = { config: { kinds: { exclude: ["a.b.io"] } }, values: { selector } };
  expect(earlierGuardOf(stored(release), false)).toEqual({ scope: "release", choices });
  expect(earlierGuardOf(stored({ ...release, kept: keptText({}, true) }), false).choices).toEqual(choices);
  expect(earlierGuardOf(stored(release), true).choices).toEqual({});
});

test("a flag replaces only what it says", () => {
  const earlier = { scope: "cluster", config: { image: "a" } };
  expect(chosen(earlier, { config: { image: "b" } })).toEqual({ scope: "cluster", config: { image: "b" } });
  expect(chosen(earlier, { config: { scope: "release" } })).toEqual({ config: { scope: "release" } });
  expect(chosen(earlier, { scope: "release" })).toEqual({ ...earlier, scope: "release" });
});

const wide = { finalizerGuard: { scope: "cluster" } };
const pin = "--set=finalizerGuard.scope=release";
test.for([
  ["nothing outweighs the copy", { given: { scope: "release" } }, []],
  ["the chart's guard cannot be changed", { unwritten: true }, [pin]],
  ["given values may", { given: { scope: "release" }, named: true }, [pin]],
  ["the old chart's default is wider than this one earns", { reuse: { how: "all", user: {}, base: wide } }, [pin]],
  ["the user's own value is", { reuse: { how: "all", user: wide, base: wide } }, []],
  [
    "values that Helm reuses unasked stay",
    { given: { scope: "release" }, reuse: { how: "implied", user: wide, base: wide } },
    [JSON.stringify(wide), pin],
  ],
])("a choice becomes a value: %s", ([, pinning, words]) => {
  const flags = pinnedChoices({ given: {}, scope: "release", named: false, ...pinning });
  expect(wordsOf(flags).map((word) => String(word.bytes ?? word))).toEqual(words);
});
