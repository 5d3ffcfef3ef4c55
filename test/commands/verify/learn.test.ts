import { describe, expect, test } from "vitest";
import { parseConfig } from "../../../src/chart/config.ts";
import { configText } from "../../../src/commands/inject/saved-config.ts";
import { configEdit } from "../../../src/commands/verify/learn/config-edit.ts";
import { kindLessons, orderLessons, scopeToKeep } from "../../../src/commands/verify/learn/lessons.ts";
import { searchOrder } from "../../../src/commands/verify/learn/order-search.ts";
import { authorshipOf } from "../../../src/guard/seal.ts";
import { scratch, write } from "../../support/tools.ts";

describe("the search for an order", () => {
  /** An operator whose finalizer on `a` needs some kinds there, waits for others to go, and takes a while. */
  async function search({ needs = [], waitsFor = [], takesMs = 1 }) {
    let experiments = 0;
    const found = await searchOrder("a", ["b", "c", "d"], 10, async (_, without, patienceMs) => {
      experiments++;
      const able = needs.every((kind) => !without.includes(kind)) && waitsFor.every((kind) => without.includes(kind));
      return able && takesMs <= patienceMs ? takesMs : undefined;
    });
    return { ...found, pairs: found.pairs.map((pair) => pair.join(">")), experiments };
  }

  test.for([
    [{}, { pairs: [], experiments: 2 }],
    [{ needs: ["c"] }, { pairs: ["a>c"], experiments: 5 }],
    [{ needs: ["b", "d"] }, { pairs: ["a>b", "a>d"] }],
    [{ waitsFor: ["b", "c"] }, { pairs: ["b>a", "c>a"] }],
    [{ needs: ["d"], waitsFor: ["b"] }, { pairs: ["b>a", "a>d"] }],
    [{ takesMs: 25 }, { pairs: [], neverFinished: false }],
    [{ takesMs: 1000 }, { pairs: [], neverFinished: true }],
  ])("%j", async ([operator, expected]) => {
    expect(await search(operator)).toMatchObject(expected);
  });
});

describe("what is worth writing", () => {
  const inventory = {
    kinds: [
      {
        resource: "widgets.acme.io",
        role: "managed",
        edges: [{ from: "widgets.acme.io", to: "racks.acme.io", rank: 2 }],
      },
      { resource: "racks.acme.io", role: "managed", edges: [] },
      { resource: "gadgets.acme.io", role: "foreign", unsure: true, edges: [] },
    ],
    carriers: [{ resource: "services" }],
  };
  const installed = ["gadgets.acme.io", "gateways.gateway.networking.k8s.io"];
  const learn = (resource, finalizer, choices = {}) =>
    kindLessons([{ resource, finalizers: [finalizer] }], installed, inventory, choices);
  const nothing = { kinds: [], carriers: [] };

  test("a kind is added only if it came with the chart and bears its own project's finalizer", () => {
    expect(learn("gadgets.acme.io", "acme.io/clean")).toEqual({ ...nothing, kinds: ["gadgets.acme.io"] });
    for (const resource of ["gateways.gateway.networking.k8s.io", "older.acme.io", "configmaps"])
      expect(learn(resource, "acme.io/clean")).toEqual({
        ...nothing,
        carriers: [{ resource, finalizers: ["acme.io/clean"] }],
      });
  });

  test("what is known or excluded is not added", () => {
    expect(learn("widgets.acme.io", "acme.io/clean")).toEqual(nothing);
    expect(learn("services", "acme.io/clean")).toEqual(nothing);
    expect(learn("services", "edge.org/clean").carriers).toHaveLength(1);
    expect(learn("gadgets.acme.io", "acme.io/clean", { kinds: { exclude: ["gadgets.acme.io"] } })).toEqual(nothing);
  });

  test("a pair corrects a schema, but never the author", () => {
    const [known, reversed] = [
      ["widgets.acme.io", "racks.acme.io"],
      ["racks.acme.io", "widgets.acme.io"],
    ];
    expect(orderLessons([known], inventory, {})).toEqual({ order: [], contradicted: [] });
    expect(orderLessons([reversed], inventory, {})).toEqual({ order: [reversed], contradicted: [] });
    expect(orderLessons([reversed], inventory, { order: [known] })).toEqual({ order: [], contradicted: [reversed] });
  });

  test("a default scope that would become wider is written down as it was", () => {
    const [narrow, wide] = [{ holdsData: { type: "partial-chart" } }, {}];
    expect(scopeToKeep(narrow, wide, {})).toBe("release");
    expect([scopeToKeep(wide, wide, {}), scopeToKeep(wide, narrow, {})]).toEqual([undefined, undefined]);
    expect(scopeToKeep(narrow, wide, { scope: "namespace" })).toBeUndefined();
  });
});

describe("the configuration", () => {
  const lessons = {
    kinds: ["gadgets.acme.io"],
    carriers: [{ resource: "services", finalizers: ["edge.org/on: #x"] }],
    order: [["gadgets.acme.io", "racks.acme.io"]],
  };
  const after = (text, learnt = lessons) =>
    configEdit(write(scratch(), text === undefined ? {} : { ".finalizer-guard.yaml": text }), learnt).after;
  const added = { kinds: { add: lessons.kinds }, carriers: lessons.carriers, order: lessons.order };

  test.for([
    ["empty", ""],
    ["only comments", "# Mine.\n"],
    ["a start of document", "# Mine.\n---\n"],
    ["keys without entries", "# Mine.\nkinds:\n  add:\norder:\n  # - [a, b]\ncarriers:\n"],
    ["saved on Windows", "\ufeff# Mine.\r\norder: []\r\n"],
  ])("an author's file that is %s gets the lessons, and keeps its comments and line ends", ([, text]) => {
    expect(parseConfig(after(text))).toEqual(added);
    for (const line of text.match(/\ufeff?#.*\r?\n/g) ?? []) expect(after(text)).toContain(line);
    expect(/(?<!\r)\n/.test(after(text))).toBe(!text.includes("\r"));
  });

  test.for([
    "scope: release # On purpose.\norder:\n  - [a.acme.io, b.acme.io]\n",
    'image: "node:22"\norder:\n- [a.acme.io, b.acme.io]\n',
  ])("an author's lines stay as they are: %j", (text) => {
    expect(after(text).slice(0, text.length)).toBe(text);
    expect(parseConfig(after(text)).order).toEqual([["a.acme.io", "b.acme.io"], ...lessons.order]);
  });

  test("a file that inject wrote, or a new one, stays inject's", () => {
    for (const text of [undefined, configText({ scope: "release" })]) {
      expect(authorshipOf(after(text), "")).toBe("ours");
      expect(parseConfig(after(text))).toEqual({ version: 1, ...(text && { scope: "release" }), ...added });
    }
  });

  test("an edit that would change what an alias means is left to the author", () => {
    expect(() => after("kinds:\n  add: &same [a.acme.io]\n  exclude: *same\n")).toThrow("was not changed");
  });

  test("with nothing learnt, no file is made", () => {
    expect(after(undefined, { kinds: [], carriers: [], order: [] })).toBeUndefined();
  });
});
